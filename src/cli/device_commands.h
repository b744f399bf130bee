#pragma once

#include <vector>

#include "cli/command.h"

namespace vkbench::cli {

/// One for each benchmark.
std::vector<Command> benchmark_commands();

Command run_command();
Command ab_command();
Command devices_command();
Command info_command();

}  // namespace vkbench::cli
