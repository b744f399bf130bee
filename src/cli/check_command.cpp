#include <iostream>

#include "cli/gate.h"
#include "cli/result_commands.h"
#include "results/json.h"

namespace vkbench::cli {
namespace {

ExitCode check(const Settings& given) {
  // With no result to write, -o means the verdict. Files after the first are what a shell makes of
  // `--baseline old-*.json`.
  Settings settings = given;
  const std::vector<std::string> files = given.all("files");
  settings.values["verdict"] = joined<std::string>({given.all("verdict"), given.all("output")});
  if (given.has("baseline")) {
    settings.values["baseline"] =
        joined<std::string>({given.all("baseline"), {files.begin() + 1, files.end()}});
  }
  const Gate gate(settings, {files.front()}, settings.one("format"));
  return gate.conclude(results::read_record(files.front()), std::cout);
}

}  // namespace

Command check_command() {
  return {"check", "Check a result against a baseline, for CI",
          "vkbench check new.json --baseline baselines --threshold 2% -o verdict.md",
          joined({{{"files", Option::Kind::kArguments, "NEW.json", "The result to check"}, filter_option()},
                  gate_options(),
                  output_options(verdict_formats())}),
          check};
}

}  // namespace vkbench::cli
