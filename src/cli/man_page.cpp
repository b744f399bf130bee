#include <algorithm>
#include <map>

#include "app/version.h"
#include "cli/manual.h"

namespace vkbench::cli {
namespace {

constexpr std::size_t kManyCommands = 4;  // an option that this many share is described once

constexpr const char* kEnd = R"(.SH EXIT STATUS
.TP
0
Done. Unsupported cases may be among the rows.
.TP
1
A regression, or a case of the baseline is missing.
.TP
2
A bad flag or input file.
.TP
3
A case gave wrong output or failed.
.TP
4
No usable device, or none of the cases can run on it.
.TP
5
The gate could not decide.
.TP
130, 143
Interrupted or terminated; finished cases are saved.
.SH SEE ALSO
The manual, the schemas and the examples are in share/doc/vkbench and share/vkbench.
)";

std::string line(const std::string& text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-'    ? "\\-"
               : letter == '\\' ? "\\e"
               : letter == '^'  ? "\\(ha"
                                : std::string(1, letter);
  }
  return escaped + '\n';
}

std::string entry(const Option& option) {
  const std::string value = option.value_name.empty() || spellings(option).empty() ? "" : " ";
  return ".TP\n.B " + line(join(spellings(option)) + value + option.value_name) +
         line(option.help + (option.environment.empty() ? "" : ". Also " + option.environment));
}

std::string example(const Command& command) { return ".PP\nExample:\n.B " + line(command.example); }

}  // namespace

std::string man_page(const Command& program) {
  std::map<std::string, std::size_t> uses;
  for (const Command& command : program.subcommands) {
    for (const Option& option : command.options) {
      ++uses[entry(option)];
    }
  }
  std::string commands;
  std::string shared;
  for (const Command& command : program.subcommands) {
    commands += ".SS " + line(command.name) + line(command.summary + ".");
    std::vector<std::string> others;
    for (const Option& option : command.options) {
      if (uses[entry(option)] >= kManyCommands) {
        shared += shared.contains(entry(option)) ? "" : entry(option);
        others.push_back("--" + option.name);
      } else if (option.kind != Option::Kind::kGroups) {
        commands += entry(option);
      }
    }
    for (const Command& subcommand : command.subcommands) {
      others.push_back(subcommand.name);
    }
    const char* lead = command.subcommands.empty() ? "Also takes " : "Is followed by one of ";
    commands += (others.empty() ? "" : ".PP\n" + line(lead + join(others) + ".")) + example(command);
  }
  return R"(.TH VKBENCH 1 "" "vkbench )" + app::tool_version().version +
         "\"\n.nh\n.ad l\n.SH NAME\nvkbench \\- " + program.summary +
         "\n.SH SYNOPSIS\n.B vkbench\n.I COMMAND\n.RI [ OPTIONS ]\n" + example(program) + ".SH COMMANDS\n" +
         commands + ".SH SHARED OPTIONS\n" + shared + kEnd;
}

}  // namespace vkbench::cli
