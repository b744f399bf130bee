// compare, check, baseline and report.
#include "app/baseline.h"
#include "app/saved_results.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "support/choices.h"
#include "support/numbers.h"

namespace vkbench::cli {
namespace {

ExitCode compare(const Settings& settings) {
  const std::vector<std::string> names = settings.all("files");
  app::compare_files({names.begin(), names.end()}, settings.all("filter"), parse_output(settings));
  return ExitCode::kDone;
}

/// With no result to write, -o means the verdict.
std::vector<std::string> verdict_outputs(const Settings& settings) {
  return joined<std::string>({settings.all("verdict"), settings.all("output")});
}

ExitCode check(const Settings& settings) {
  const std::vector<std::string> files = settings.all("files");
  if (files.size() > 1) {
    throw UsageError("check takes one new result, and \"" + files[1] +
                     "\" is a second; check each by itself, and give each baseline file its own --baseline");
  }
  app::GateOptions options = parse_gate_options(settings);
  options.verdict = {.format = settings.one("format"), .files = verdict_outputs(settings)};
  return app::check_file(files.front(), options);
}

/// The flags of `baseline` that go to `run` as they are.
std::vector<Option> forwarded_options() {
  return {filter_option(),
          {.name = "device", .value_name = "DEVICE", .help = "As for run", .aliases = "-d"},
          {.name = "driver", .value_name = "MANIFEST", .help = "As for run"},
          {.name = "timer", .value_name = "gpu|wall", .help = "As for run"},
          {.name = "max-time", .value_name = "SECONDS", .help = "As for run"},
          {.name = "label", .value_name = "TEXT", .help = "As for run"}};
}

ExitCode baseline(const Settings& settings) {
  app::BaselineOptions options{
      .update = parse_choice("action", settings.one("action").value_or(""), {"create", "update"}) == "update",
      .retune = settings.is_on("retune"),
      .processes = parse_count("processes", settings.one("processes").value_or("15"), {.most = 99}),
      .folder = settings.one("baseline").value_or("baselines"),
      .run_arguments = {settings.one("scenario").value_or("ci")}};
  if (!options.update) {
    refuse_any(settings, {{.name = "retune"}}, "a new baseline is always tuned afresh");
  }
  for (const Option& option : forwarded_options()) {
    for (const std::string& value : settings.all(option.name)) {
      options.run_arguments.insert(options.run_arguments.end(), {"--" + option.name, value});
    }
  }
  return app::write_baseline(options);
}

ExitCode report_one(const Settings& settings) {
  const auto file = settings.one("file");
  if (!file) {
    throw UsageError("report needs a result file: vkbench report result.json -o report.html");
  }
  app::report_file(*file, parse_output(settings));
  return ExitCode::kDone;
}

}  // namespace

std::vector<Command> result_commands() {
  using enum Option::Kind;
  const Option compared{.name = "files",
                        .kind = kArguments,
                        .value_name = "FILE.json",
                        .help = "Result files; the first is the reference"};
  const Option checked{
      .name = "files", .kind = kArguments, .value_name = "NEW.json", .help = "The result to check"};
  const Option reported{
      .name = "file", .kind = kArgument, .value_name = "FILE.json", .help = "A saved result"};
  const std::vector<Option> of_baseline{
      {.name = "action",
       .kind = kArgument,
       .value_name = "create|update",
       .help = "Only update changes an existing baseline"},
      {.name = "scenario",
       .kind = kArgument,
       .value_name = "SCENARIO",
       .help = "A built-in name or a JSON file; default ci"},
      {.name = "baseline",
       .value_name = "FOLDER",
       .help = "The folder of all devices' baselines; default baselines"},
      {.name = "processes",
       .value_name = "N",
       .help = "How many runs to keep, each a separate process; default 15"},
      {.name = "retune",
       .kind = kSwitch,
       .help = "With update, tune again in place of keeping the old tunings"}};
  return {
      {.name = "compare",
       .summary = "Show results from any devices side by side",
       .example = "vkbench compare desktop.json phone.json -o report.html",
       .options = joined<Option>({{compared, filter_option()}, output_options(app::comparison_formats())}),
       .run = compare},
      {.name = "check",
       .summary = "Check a result against a baseline, for CI",
       .example = "vkbench check new.json --baseline baselines --threshold 2% -o verdict.md",
       .options = joined<Option>(
           {{checked, filter_option()}, gate_options(), output_options(app::verdict_formats())}),
       .run = check,
       .prepare = [](const Settings& settings) { app::retract_verdicts(verdict_outputs(settings)); }},
      {.name = "baseline",
       .summary = "Create or update this device's baseline, from several runs",
       .example = "vkbench baseline create ci --baseline baselines",
       .options = joined<Option>({of_baseline, forwarded_options()}),
       .run = baseline},
      {.name = "report",
       .summary = "Write a saved result in another format",
       .example = "vkbench report result.json -o report.html",
       .options = joined<Option>({output_options(app::record_formats()), {reported}}),
       .run = report_one}};
}

}  // namespace vkbench::cli
