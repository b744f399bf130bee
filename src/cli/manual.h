// The man page and the shells' completions, written from the commands' own declarations.
#pragma once

#include "cli/command.h"

namespace vkbench::cli {

/// `program` must outlive the command.
Command manual_command(const Command& program);

std::string man_page(const Command& program);
std::string bash_completion(const Command& program);
std::string zsh_completion(const Command& program);

/// `program` and all commands below it, each with the words that lead to it: "vkbench ab saxpy".
std::vector<std::pair<std::string, const Command*>> all_commands(const Command& program);

}  // namespace vkbench::cli
