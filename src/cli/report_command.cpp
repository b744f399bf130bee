#include "cli/outputs.h"
#include "cli/result_commands.h"
#include "results/json.h"
#include "support/error.h"

namespace vkbench::cli {
namespace {

ExitCode report(const Settings& settings) {
  const auto file = settings.one("file");
  if (!file) {
    throw UsageError("report needs a result file: vkbench report result.json -o report.html");
  }
  const Outputs outputs(settings, {*file});
  const results::Record record = results::read_record(*file);
  outputs.finish(record, results::walk(record));
  return ExitCode::kDone;
}

}  // namespace

Command report_command() {
  std::vector<Option> options = output_options();
  options.push_back({"file", Option::Kind::kArgument, "FILE.json", "A saved result"});
  return {"report", "Write a saved result in another format", "vkbench report result.json -o report.html",
          options, report};
}

}  // namespace vkbench::cli
