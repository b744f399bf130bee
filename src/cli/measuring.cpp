#include "cli/measuring.h"

#include <algorithm>
#include <iostream>

#include "cli/device_flags.h"
#include "cli/gate.h"
#include "cli/result_commands.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using Kind = Option::Kind;

bool is_gated(const Settings& settings) {
  const std::vector<Option> options = gate_options();
  return std::any_of(options.begin(), options.end(),
                     [&](const Option& option) { return settings.has(option.name); });
}

ExitCode measure_alone(Request request) {
  const Settings settings = request.settings;
  BaselineRuns baseline(settings);
  const std::vector<std::string> ids = is_gated(settings) ? request.jobs.ids() : std::vector<std::string>{};
  std::vector<Request> sides;
  sides.push_back(std::move(request));
  Run run(std::move(sides), is_gated(settings), baseline.files());
  std::optional<Gate> gate;
  if (is_gated(settings)) {
    gate.emplace(settings, std::move(baseline), ids, run.files());
  }
  if (!run.open()) {
    return ExitCode::kDone;
  }
  if (gate && !settings.has("tunings")) {
    run.take_tunings(gate->baseline().runs_for(run.device()));
  }
  run.measure();
  if (gate && run.records().front().run.complete) {
    gate->settle_doubts(run.records().front(),
                        [&](const std::set<std::string>& doubtful) { return run.measure_again(doubtful); });
  }
  // Standard output stays one document if it is not a table.
  std::ostream& shown =
      lower_case(settings.one("format").value_or("table")) == "table" ? std::cout : std::cerr;
  return run.finish([&](bool run_failed) {
    return gate ? gate->conclude(std::move(run.records().front()), shown << '\n', run_failed)
                : ExitCode::kDone;
  });
}

}  // namespace

std::vector<Option> run_options() {
  return {filter_option(),
          {"dry-run", Kind::kSwitch, "", "Check everything, and list the cases that would run on the device"},
          {"tunings", Kind::kValue, "FILE", "Reuse the tunings of a result file"},
          {"label", Kind::kValue, "TEXT", "What reports call this run, in place of the device's name"}};
}

Command command_for(const Measuring& measuring) {
  return {
      .name = measuring.name,
      .summary = measuring.summary,
      .example = measuring.example,
      .options =
          joined({measuring.options, run_options(), output_options(), gate_options(), device_options()}),
      .run = [request = measuring.request](const Settings& given) { return measure_alone(request(given)); },
      .prepare = retract_verdict_flags};
}

}  // namespace vkbench::cli
