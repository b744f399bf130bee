#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/exit_code.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/text.h"

namespace vkbench::cli {

using app::ExitCode;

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

}  // namespace vkbench::cli
