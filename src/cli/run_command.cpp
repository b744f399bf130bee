#include <iostream>

#include "cli/device_commands.h"
#include "cli/measuring.h"
#include "measure/options.h"
#include "measure/scenario.h"

namespace vkbench::cli {
namespace {

using Kind = Option::Kind;

void list_scenarios() {
  constexpr std::size_t kNameWidth = 10;
  for (const auto& [name, text] : measure::built_in_scenarios()) {
    std::cout << name << std::string(kNameWidth - name.size(), ' ')
              << measure::parse_scenario(text, name).description << '\n';
  }
}

ExitCode run(const Settings& settings) {
  if (settings.is_on("list") && !settings.has("scenario")) {
    list_scenarios();
    return ExitCode::kDone;
  }
  const measure::Scenario scenario = measure::load_scenario(settings.one("scenario").value_or("quick"));
  if (settings.is_on("list-inputs")) {
    for (const measure::Scenario::Entry& entry : scenario.entries) {
      if (const auto input = entry.settings.one("input")) {
        std::cout << *input << '\n';
      }
    }
    return ExitCode::kDone;
  }
  std::vector<measure::Job> jobs = measure::expand(scenario, settings);
  if (settings.is_on("list")) {
    print_ids(filtered(std::move(jobs), settings));
    return ExitCode::kDone;
  }
  return measure_jobs(std::move(jobs), scenario, settings);
}

}  // namespace

Command run_command() {
  const std::vector<Option> options{
      {"scenario", Kind::kArgument, "SCENARIO", "A built-in name or a JSON file; default quick"},
      {"list", Kind::kSwitch, "", "List the built-in scenarios, or all the cases of one; needs no device"},
      {"list-inputs", Kind::kSwitch, "", "List the files that the scenario refers to"}};
  return {"run", "Run a scenario: a list of benchmarks", "vkbench run standard --filter scan -o result.json",
          with_measuring_options(joined({options, measure::common_options()})), run};
}

}  // namespace vkbench::cli
