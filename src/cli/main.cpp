#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

#include "cli/command.h"
#include "cli/device_commands.h"
#include "cli/result_commands.h"
#include "cli/version.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

std::vector<Command> all_commands() {
  return joined<Command>(
      {{run_command()}, benchmark_commands(), {devices_command(), info_command()}, result_commands()});
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  using Kind = Option::Kind;
  const std::string flag = (option.aliases.empty() ? "--" : option.aliases + ",--") + option.name;
  if (option.kind == Kind::kSwitch) {
    return app.add_flag(flag)->description(option.help)->disable_flag_override();
  }
  const bool positional = option.kind == Kind::kArgument || option.kind == Kind::kArguments;
  CLI::Option* declared = app.add_option(positional ? option.name : flag);
  declared->description(option.help)->type_name(option.value_name)->envname(option.environment);
  if (option.kind == Kind::kRepeated) {
    declared->take_all();
  } else if (option.kind == Kind::kArguments) {
    declared->expected(1, -1)->allow_extra_args()->required();
  }
  return declared;
}

void refuse_unknown(const std::string& word, const std::vector<Command>& commands) {
  std::vector<std::string> names(commands.size());
  std::transform(commands.begin(), commands.end(), names.begin(), [](const Command& c) { return c.name; });
  if (!word.starts_with('-') && std::find(names.begin(), names.end(), word) == names.end()) {
    throw UsageError("unknown command \"" + word + "\"; " + suggest(word, names));
  }
}

ExitCode dispatch(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  if (argc > 1) {
    refuse_unknown(argv[1], commands);
  }
  const results::Tool tool = tool_version();
  CLI::App app("Verified Vulkan compute benchmarks", "vkbench");
  app.set_version_flag("--version",
                       "vkbench " + tool.version + (tool.commit.empty() ? "" : " (" + tool.commit + ")"));
  app.require_subcommand(0, 1);
  app.footer("Example:\n  vkbench run -o result.json");
  std::map<std::string, std::map<std::string, CLI::Option*>> declared;
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    subcommand->footer("Example:\n  " + command.example);
    for (const Option& option : command.options) {
      declared[command.name][option.name] = declare(*subcommand, option);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::kDone;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) {
      Settings settings;
      for (const auto& [name, option] : declared[command.name]) {
        if (option->count() > 0) {
          settings.values[name] = option->results();
        }
      }
      return command.run(settings);
    }
  }
  std::cerr << app.help();
  return ExitCode::kUsage;
}

int fail(const std::exception& error, ExitCode code) {
  std::cerr << "vkbench: " << error.what() << '\n';
  return static_cast<int>(code);
}

}  // namespace
}  // namespace vkbench::cli

int main(int argc, char** argv) {
  using vkbench::cli::ExitCode;
  using vkbench::cli::fail;
  try {
    return static_cast<int>(vkbench::cli::dispatch(argc, argv));
  } catch (const vkbench::UsageError& error) {
    return fail(error, ExitCode::kUsage);
  } catch (const vkbench::NoDevice& error) {
    return fail(error, ExitCode::kNoDevice);
  } catch (const std::exception& error) {
    return fail(error, ExitCode::kBroken);
  }
}
