#pragma once

#include "cli/command.h"

namespace vkbench::cli {

/// Reads the command line, and runs the subcommand of `program` that it names, or shows the help.
/// Throws UsageError.
ExitCode parse_and_run(const Command& program, const std::string& version, int argc, char** argv);

}  // namespace vkbench::cli
