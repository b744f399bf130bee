#include "cli/manual.h"

#include <iostream>

#include "support/choices.h"

namespace vkbench::cli {

std::vector<std::pair<std::string, const Command*>> all_commands(const Command& program) {
  std::vector<std::pair<std::string, const Command*>> all{{program.name, &program}};
  for (const Command& subcommand : program.subcommands) {
    for (const auto& [path, command] : all_commands(subcommand)) {
      all.emplace_back(program.name + " " + path, command);
    }
  }
  return all;
}

Command manual_command(const Command& program) {
  return {
      .name = "manual",
      .summary = "Print the man page, or completions for bash or zsh",
      .example = "vkbench manual | man -l -",
      .options = {{.name = "what",
                   .kind = Option::Kind::kArgument,
                   .value_name = "man|bash|zsh",
                   .help = "What to print; default man"}},
      .run = [&program](const Settings& settings) {
        const std::string what =
            parse_choice("manual", settings.one("what").value_or("man"), {"man", "bash", "zsh"});
        std::cout << (what == "man" ? man_page : what == "bash" ? bash_completion : zsh_completion)(program);
        return ExitCode::kDone;
      }};
}

}  // namespace vkbench::cli
