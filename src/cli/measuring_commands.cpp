// `run` and the benchmarks' own subcommands.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cases/expand.h"
#include "cases/options.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "suites/registry.h"

namespace vkbench::cli {
namespace {

cases::Scenario scenario_of(const Settings& settings) {
  return cases::load_scenario(settings.one("scenario").value_or("quick"));
}

app::Side cases_of_scenario(const Settings& settings) {
  app::Side side{.scenario = scenario_of(settings)};
  side.jobs = cases::expand(side.scenario, settings);
  return side;
}

ExitCode measure_alone(const Measuring& measuring, const Settings& settings) {
  app::Side side = measuring.cases(settings);
  std::optional<app::GateOptions> gate;
  if (std::ranges::any_of(gate_options(), [&](const Option& option) { return settings.has(option.name); })) {
    gate = parse_gate_options(settings);
    gate->ids = to_vector(side.jobs, &cases::Job::id);
  }
  return app::run_alone(completed(std::move(side), settings), parse_run_options(settings, gate.has_value()),
                        gate);
}

ExitCode list(const Settings& settings) {
  refuse_any(
      settings,
      joined<Option>({output_options(app::record_formats()),
                      gate_options(),
                      device_options(),
                      {{.name = "driver"}, {.name = "label"}, {.name = "tunings"}, {.name = "dry-run"}}}),
      "a list runs nothing");
  std::vector<std::string> lines;
  if (settings.is_on("list-inputs")) {
    lines = cases::named_paths(scenario_of(settings));
  } else if (settings.has("scenario") || settings.has("filter")) {
    lines = to_vector(completed(cases_of_scenario(settings), settings).jobs, &cases::Job::id);
  } else {
    for (const auto& [name, text] : cases::built_in_scenarios()) {
      lines.push_back(fmt::format("{:<10}{}", name, cases::parse_scenario(text, name).description));
    }
  }
  for (const std::string& line : lines) {
    std::cout << line << '\n';
  }
  return ExitCode::kDone;
}

Command command_for(const Measuring& measuring) {
  return {.name = measuring.name,
          .summary = measuring.summary,
          .example = measuring.example,
          .options = joined<Option>({measuring.options, run_options(), output_options(app::record_formats()),
                                     gate_options(), selection_options(), device_options()}),
          .run =
              [measuring](const Settings& settings) {
                const bool lists = settings.is_on("list") || settings.is_on("list-inputs");
                return lists ? list(settings) : measure_alone(measuring, settings);
              },
          .prepare = retract_verdict_flags};
}

}  // namespace

std::vector<Measuring> measurings() {
  const Option scenario{.name = "scenario",
                        .kind = Option::Kind::kArgument,
                        .value_name = "SCENARIO",
                        .help = "A built-in name or a JSON file; default quick",
                        .choices = keys_of(cases::built_in_scenarios())};
  std::vector<Measuring> all{{.name = "run",
                              .summary = "Run a scenario, which is a list of benchmarks",
                              .example = "vkbench run standard --filter scan -o result.json",
                              .options = joined<Option>({{scenario}, cases::common_options()}),
                              .cases = cases_of_scenario}};
  for (const Benchmark& benchmark : suites::all_benchmarks()) {
    all.push_back({.name = benchmark.name,
                   .summary = benchmark.summary,
                   .example = benchmark.example,
                   .options = cases::options_of(benchmark),
                   .cases = [&benchmark](const Settings& settings) {
                     return app::Side{.jobs = cases::expand(benchmark, settings)};
                   }});
  }
  return all;
}

std::vector<Command> measuring_commands() {
  std::vector<Command> commands = to_vector(measurings(), command_for);
  std::vector<Option>& of_run = commands.front().options;
  of_run.insert(of_run.begin() + 1,
                {{.name = "list",
                  .kind = Option::Kind::kSwitch,
                  .help = "List the built-in scenarios, or all the cases of one; needs no device"},
                 {.name = "list-inputs",
                  .kind = Option::Kind::kSwitch,
                  .help = "List the files that the scenario refers to"}});
  return commands;
}

}  // namespace vkbench::cli
