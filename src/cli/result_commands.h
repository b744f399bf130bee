#pragma once

#include <vector>

#include "cli/command.h"

namespace vkbench::cli {

Command report_command();

/// The subcommands that work on saved results and never load Vulkan themselves.
inline std::vector<Command> result_commands() { return {report_command()}; }

}  // namespace vkbench::cli
