#pragma once

#include <stdexcept>

namespace vkbench {

/// A bad flag or file. The message is one line: what happened, with which value, and what to do.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no loader, no driver, or no device that matches.
struct NoDevice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device cannot do what a case asks. The message names the limit or the feature.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vkbench
