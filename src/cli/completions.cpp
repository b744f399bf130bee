// Both shells look up the words so far in one table, and fall back on file names.
#include <algorithm>

#include "cli/manual.h"

namespace vkbench::cli {
namespace {

/// The branches of a `case` over the command's words. They set `flags`, and in `values` the
/// words that may follow `previous`.
std::string branches(const Command& program) {
  std::string text;
  auto commands = all_commands(program);
  // Backwards, so that a command comes before the one that it is under.
  std::ranges::reverse(commands);
  for (const auto& [path, command] : commands) {
    const std::vector<std::string> names = to_vector(command->subcommands, &Command::name);
    std::string flags = command == &program ? "--help --version" : "--help";
    std::string choices;
    for (const Option& option : command->options) {
      for (const std::string& spelling : spellings(option)) {
        flags += " " + spelling;
      }
      if (!option.choices.empty()) {
        const std::string before = spellings(option).empty() ? command->name : join(spellings(option), "|");
        choices += "      " + before + ") values='" + join(option.choices, " ") + "' ;;\n";
      }
    }
    text += join({"    '", path, " '*) values='", join(names, " "), "' flags='", flags, "'\n"}, "");
    text += choices.empty() ? "      ;;\n" : "      case $previous in\n" + choices + "      esac ;;\n";
  }
  return "  case \"vkbench $before \" in\n" + text + "  esac\n";
}

}  // namespace

std::string bash_completion(const Command& program) {
  return R"(# shellcheck shell=bash
_vkbench() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} values flags
  local before=${COMP_WORDS[*]:1:COMP_CWORD-1}
)" + branches(program) +
         R"(  [[ $current != -* ]] || values=$flags
  mapfile -t COMPREPLY < <(compgen -W "$values" -- "$current")
}
complete -o default -F _vkbench vkbench
)";
}

std::string zsh_completion(const Command& program) {
  return R"(#compdef vkbench
_vkbench() {
  local previous=${words[CURRENT - 1]} before=${words[2, CURRENT - 1]} values flags
)" + branches(program) +
         R"(  [[ $PREFIX != -* ]] || values=$flags
  compadd -- ${=values} || _files
}
if [[ ${funcstack[1]} == _vkbench ]]; then _vkbench "$@"; else compdef _vkbench vkbench; fi
)";
}

}  // namespace vkbench::cli
