#include <csignal>
#include <iostream>

#include "app/version.h"
#include "cli/commands.h"
#include "cli/manual.h"
#include "cli/parser.h"
#include "support/error.h"

namespace vkbench::cli {
namespace {

ExitCode dispatch(int argc, char** argv) {
  Command program{.name = "vkbench",
                  .summary = "Verified Vulkan compute benchmarks",
                  .example = "vkbench run -o result.json",
                  .subcommands = joined<Command>(
                      {measuring_commands(), {ab_command()}, device_commands(), result_commands()})};
  program.subcommands.push_back(manual_command(program));
  const results::Tool tool = app::tool_version();
  return parse_and_run(
      program, "vkbench " + tool.version + (tool.commit.empty() ? "" : " (" + tool.commit + ")"), argc, argv);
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
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_DFL);  // a parent may have ignored it, and a reader that has gone is no error
#endif
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails the write, as a full disk does
#endif
  try {
    const ExitCode code = vkbench::cli::dispatch(argc, argv);
    if (!std::cout.flush()) {
      throw vkbench::UsageError("cannot write to standard output");
    }
    return static_cast<int>(code);
  } catch (const vkbench::UsageError& error) {
    return fail(error, ExitCode::kUsage);
  } catch (const vkbench::NoDevice& error) {
    return fail(error, ExitCode::kNoDevice);
  } catch (const std::exception& error) {
    return fail(error, ExitCode::kBroken);
  }
}
