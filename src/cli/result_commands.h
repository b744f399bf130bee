#pragma once

#include <vector>

#include "cli/command.h"

namespace vkbench::cli {

inline Option filter_option() {
  return {"filter", Option::Kind::kRepeated, "PATTERN",
          "Only the cases whose id matches; !PATTERN leaves out"};
}

Command compare_command();
Command check_command();
Command baseline_command();
Command report_command();

/// The subcommands that work on saved results and never load Vulkan themselves.
inline std::vector<Command> result_commands() {
  return {compare_command(), check_command(), baseline_command(), report_command()};
}

}  // namespace vkbench::cli
