#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/settings.h"
#include "support/text.h"

namespace vkbench::cli {

enum class ExitCode {
  kDone = 0,
  kRegression = 1,
  kUsage = 2,
  kBroken = 3,
  kNoDevice = 4,
  kUndecided = 5,
  kInterrupted = 130,
  kTerminated = 143,
};

/// A subcommand as plain data, so that only parser.cpp has to compile the command-line parser.
struct Command {
  std::string name;
  std::string summary;
  std::string example;  // shown at the end of --help
  std::vector<Option> options;
  std::function<ExitCode(const Settings&)> run;
  std::vector<Command> subcommands;  // in place of options and run

  /// Comes before `run`. It is called even if the flags are refused, with those that could be read.
  std::function<void(const Settings&)> prepare;
};

/// How a flag can be written: "-n", "--size". Empty for an option that is no flag.
inline std::vector<std::string> spellings(const Option& option) {
  using enum Option::Kind;
  if (option.kind == kArgument || option.kind == kArguments || option.kind == kGroups) {
    return {};
  }
  return split((option.aliases.empty() ? "--" : option.aliases + ",--") + option.name, ',');
}

/// For options that would have no effect.
inline void refuse_any(const Settings& settings, const std::vector<Option>& options,
                       const std::string& reason) {
  for (const Option& option : options) {
    if (settings.has(option.name)) {
      throw UsageError(reason + "; leave out --" + option.name);
    }
  }
}

/// The lists one after another.
template <typename T = Option>
std::vector<T> joined(const std::vector<std::vector<T>>& lists) {
  std::vector<T> all;
  for (const std::vector<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

}  // namespace vkbench::cli
