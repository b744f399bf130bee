#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <span>

#include "support/text.h"

namespace vkbench::cli {
namespace {

using Kind = Option::Kind;

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string flag = join(spellings(option), ",");
  if (option.kind == Kind::kSwitch) {
    return app.add_flag(flag)->description(option.help)->disable_flag_override();
  }
  CLI::Option* declared = app.add_option(flag.empty() ? option.name : flag);
  declared->description(option.help)->type_name(option.value_name)->envname(option.environment);
  if (option.kind == Kind::kRepeated || option.kind == Kind::kNamed) {
    declared->take_all();
  } else if (option.kind == Kind::kArguments) {
    declared->expected(1, -1)->allow_extra_args()->required();
  }
  return declared;
}

const Command& subcommand_of(const Command& parent, const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : parent.subcommands) {
    if (command.name == word) {
      return command;
    }
    names.push_back(command.name);
  }
  throw UsageError("unknown command \"" + word + "\"; " + suggest(word, names));
}

}  // namespace

ExitCode parse_and_run(const Command& program, const std::string& version, int argc, char** argv) {
  const Command* command = &program;
  std::string path = program.name;
  std::span words(argv + 1, argv + argc);
  for (; !command->subcommands.empty() && !words.empty() && words.front()[0] != '-';
       words = words.subspan(1)) {
    command = &subcommand_of(*command, words.front());
    path += " " + command->name;
  }
  CLI::App app(command->summary, path);
  app.footer("Example:\n  " + command->example);
  if (command == &program) {
    app.set_version_flag("--version", version);
  }
  for (const Command& subcommand : command->subcommands) {
    app.add_subcommand(subcommand.name, subcommand.summary);
  }
  std::vector<std::pair<const Option*, CLI::Option*>> declared;
  for (const Option& option : command->options) {
    if (option.kind != Kind::kGroups) {
      declared.emplace_back(&option, declare(app, option));
    }
  }
  std::string refusal;
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::kDone;
  } catch (const CLI::ParseError& error) {
    refusal = std::string(error.what()) + "; see " + path + " --help";
  }
  Settings settings;
  for (const auto& [option, flag] : declared) {
    try {
      std::ranges::for_each(flag->results(), std::bind_front(&Settings::add, &settings, std::cref(*option)));
    } catch (const UsageError& error) {
      refusal = error.what();
    }
  }
  if (command->prepare) {
    command->prepare(settings);
  }
  if (!refusal.empty()) {
    throw UsageError(refusal);
  }
  if (!command->run) {
    std::cerr << app.help();
    return ExitCode::kUsage;
  }
  return command->run(settings);
}

}  // namespace vkbench::cli
