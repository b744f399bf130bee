#pragma once

#include <stdexcept>
#include <string>

namespace vkbench {

/// A bad flag or file. The message is one line: what happened, with which value, and what to do.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `step`, and puts `place` before the message of the UsageError that it throws.
template <typename Step>
auto at(const std::string& place, const Step& step) {
  try {
    return step();
  } catch (const UsageError& error) {
    throw UsageError(place + ": " + error.what());
  }
}

/// There is no loader, no driver, or no device that matches.
struct NoDevice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device cannot do what a case asks. The message names the limit or the feature.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vkbench
