#include <iostream>

#include "cli/device_commands.h"
#include "cli/device_flags.h"
#include "cli/gate.h"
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

measure::Scenario scenario_of(const Settings& settings) {
  return measure::load_scenario(settings.one("scenario").value_or("quick"));
}

Request request(const Settings& settings) {
  Request request{settings, scenario_of(settings)};
  request.jobs = measure::expand(request.scenario, settings);
  return request;
}

void list(const Settings& settings) {
  if (settings.is_on("list-inputs")) {
    for (const std::string& path : measure::named_paths(scenario_of(settings))) {
      std::cout << path << '\n';
    }
  } else if (settings.has("scenario") || settings.has("filter")) {
    print_ids(filtered(request(settings).jobs, settings));
  } else {
    list_scenarios();
  }
}

}  // namespace

Measuring scenario_measuring() {
  Option scenario{"scenario", Kind::kArgument, "SCENARIO", "A built-in name or a JSON file; default quick"};
  scenario.choices = keys_of(measure::built_in_scenarios());
  return {"run", "Run a scenario: a list of benchmarks", "vkbench run standard --filter scan -o result.json",
          joined({{scenario}, measure::common_options()}), request};
}

Command run_command() {
  Command command = command_for(scenario_measuring());
  command.options.insert(
      command.options.begin() + 1,
      {{"list", Kind::kSwitch, "", "List the built-in scenarios, or all the cases of one; needs no device"},
       {"list-inputs", Kind::kSwitch, "", "List the files that the scenario refers to"}});
  command.run = [measure = command.run](const Settings& settings) {
    if (!settings.is_on("list") && !settings.is_on("list-inputs")) {
      return measure(settings);
    }
    refuse_any(settings,
               joined({output_options(),
                       gate_options(),
                       work_options(),
                       {{"driver"}, {"label"}, {"tunings"}, {"dry-run"}}}),
               "a list runs nothing");
    list(settings);
    return ExitCode::kDone;
  };
  return command;
}

}  // namespace vkbench::cli
