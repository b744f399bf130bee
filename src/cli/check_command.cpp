#include <iostream>

#include "cli/gate.h"
#include "cli/result_commands.h"
#include "results/json.h"

namespace vkbench::cli {
namespace {

/// With no result to write, -o means the verdict.
std::vector<std::string> verdict_outputs(const Settings& settings) {
  return joined<std::string>({settings.all("verdict"), settings.all("output")});
}

ExitCode check(Settings settings) {
  const std::vector<std::string> files = settings.all("files");
  if (files.size() > 1) {
    throw UsageError("check takes one new result, and \"" + files[1] +
                     "\" is a second; check each by itself, and give each baseline file its own --baseline");
  }
  settings.values["verdict"] = verdict_outputs(settings);
  results::Record run = results::read_record(files.front());
  std::vector<std::string> ids;
  ids.reserve(run.rows.size());
  for (const results::Row& row : run.rows) {
    ids.push_back(row.id);
  }
  const Gate gate(settings, BaselineRuns(settings), ids, {files.front()}, settings.one("format"));
  gate.baseline().refuse_own_run(run, files.front());
  return gate.conclude(std::move(run), std::cout);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Check a result against a baseline, for CI",
          .example = "vkbench check new.json --baseline baselines --threshold 2% -o verdict.md",
          .options = joined(
              {{{"files", Option::Kind::kArguments, "NEW.json", "The result to check"}, filter_option()},
               gate_options(),
               output_options(verdict_formats())}),
          .run = check,
          .prepare = [](const Settings& settings) { retract_verdicts(verdict_outputs(settings)); }};
}

}  // namespace vkbench::cli
