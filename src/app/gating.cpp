#include "app/gating.h"

#include <iostream>
#include <sstream>

#include "gate/baseline_runs.h"
#include "gate/remeasure.h"
#include "report/machine_formats.h"
#include "report/verdict_report.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::app {
namespace {

namespace fs = std::filesystem;

void render(const gate::Verdict& verdict, const std::string& format, std::ostream& out) {
  if (format == "json") {
    out << report::to_json(verdict);
  } else if (format == "junit") {
    out << report::to_junit(verdict);
  } else {
    write_document(report::describe(verdict), format, out);
  }
}

void retract_verdict(const fs::path& file) {
  std::error_code ignored;
  if (is_stream(file) || !fs::is_regular_file(file, ignored) ||
      fs::file_size(file, ignored) > results::kLargestFile) {
    return;
  }
  const std::string format = report::verdict_format_of(read_file(file, results::kLargestFile));
  if (format.empty()) {
    return;
  }
  std::ostringstream text;
  render({.title = "this run",
          .decision = gate::Decision::kUndecided,
          .problems = {"The run ended before it reached a verdict; its log has the cause."}},
         format, text);
  AtomicFile replacement(file);
  try {
    replacement.write(text.str());
    replacement.commit();
  } catch (const UsageError&) {
    fs::remove(link_target(file), ignored);  // the disk is full
  }
}

/// `baseline`'s runs of the device, and `run`, with the same ids for the same cases.
std::vector<results::Record> paired_with(results::Record& run, const gate::BaselineRuns& baseline) {
  std::vector<results::Record> records = baseline.runs_for(run.device);
  records.push_back(std::move(run));
  results::pair_ids(records);
  run = std::move(records.back());
  records.pop_back();
  return records;
}

/// Shows the verdict and writes its files. A run that failed does not pass, whatever its rows say.
ExitCode deliver(gate::Verdict verdict, bool run_failed, const Destinations& destinations,
                 std::ostream& shown) {
  if (run_failed && verdict.decision == gate::Decision::kPass) {
    verdict.problems.emplace_back("The run failed; its log has the cause.");
    verdict.decision = gate::Decision::kBroken;
  }
  destinations.finish([&](const std::string& format, std::ostream& out) { render(verdict, format, out); },
                      shown);
  return static_cast<ExitCode>(verdict.decision);
}

gate::BaselineRuns read_baseline(const GateOptions& options,
                                 const std::vector<std::string>& other_outputs = {}) {
  if (options.baselines.empty()) {
    throw UsageError("there is nothing to check against; add --baseline FILE or --baseline FOLDER");
  }
  gate::BaselineRuns baseline(
      options.baselines, to_vector(joined<std::string>({other_outputs, options.verdict.files}), output_path));
  results::require_matches(options.rules.thresholds, joined<std::string>({options.ids, baseline.ids()}));
  return baseline;
}

/// The gate looks for failures only in the run that it judges.
void blame_first_side(const results::Record& first, gate::Verdict& verdict) {
  for (const results::Row& row : first.rows) {
    if (results::is_unexpected_failure(first.run, row)) {
      verdict.problems.push_back(first.title() + " is broken in " + row.id + ": " + row.reason);
      verdict.decision = gate::Decision::kBroken;
    }
  }
}

}  // namespace

std::vector<Format> verdict_formats() {
  return {{"table", ".txt"}, {"markdown", ".md"}, {"json", ".json"}, {"junit", ".xml"}};
}

void retract_verdicts(const std::vector<std::string>& outputs) {
  std::vector<std::string> failures;
  for (const std::string& output : outputs) {
    try {
      retract_verdict(output_path(output));
    } catch (const UsageError& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) {
    throw UsageError(join(failures, "; "));
  }
}

ExitCode run_alone(Side side, const RunOptions& options, const std::optional<GateOptions>& gate_options) {
  // Standard output stays one document if it is not a table.
  std::ostream& shown = lower_case(side.output.format.value_or("table")) == "table" ? std::cout : std::cerr;
  std::optional<gate::BaselineRuns> baseline;
  if (gate_options) {
    baseline = read_baseline(*gate_options, side.output.files);
  }
  std::vector<Side> sides;
  sides.push_back(std::move(side));
  Run run(std::move(sides), options, baseline ? baseline->files() : Paths{});
  const Destinations verdict(verdict_formats(), gate_options.value_or(GateOptions{}).verdict, run.files());
  if (!run.open()) {
    return ExitCode::kDone;
  }
  if (baseline && !options.tunings) {
    run.take_tunings(baseline->runs_for(run.device()));
  }
  run.measure();
  if (!baseline) {
    return run.finish([](bool /*run_failed*/) { return ExitCode::kDone; });
  }
  results::Record& record = run.records().front();
  const std::vector<results::Record> earlier = paired_with(record, *baseline);
  if (record.run.complete) {
    gate::remeasure_suspects(record, earlier, gate_options->rules,
                             std::bind_front(&Run::measure_again, &run));
  }
  return run.finish([&](bool run_failed) {
    return deliver(gate::judge(record, earlier, gate_options->rules), run_failed, verdict, shown << '\n');
  });
}

ExitCode run_ab(std::vector<Side> sides, const RunOptions& options, GateOptions gate_options) {
  gate::GateRules& rules = gate_options.rules;
  rules.any_device = true;
  results::require_matches(rules.thresholds, gate_options.ids);
  Run run(std::move(sides), options);
  const Destinations destinations(verdict_formats(), gate_options.verdict, run.files());
  if (!run.open()) {
    return ExitCode::kDone;
  }
  run.measure();
  const std::span<results::Record, 2> records(run.records());
  if (records[0].run.complete && records[1].run.complete) {
    gate::remeasure_suspects(records, rules, std::bind_front(&Run::measure_again, &run));
  }
  return run.finish([&](bool run_failed) {
    gate::Verdict verdict = gate::judge(records[1], {records[0]}, rules);
    verdict.title += " against " + records[0].title();
    blame_first_side(records[0], verdict);
    return deliver(std::move(verdict), run_failed, destinations, std::cout);
  });
}

ExitCode check_file(const std::string& file, GateOptions options) {
  results::Record run = results::read_record(file);
  options.ids = to_vector(run.rows, &results::Row::id);
  const gate::BaselineRuns baseline = read_baseline(options);
  const Destinations destinations(verdict_formats(), options.verdict,
                                  joined<fs::path>({{file}, baseline.files()}));
  baseline.refuse_own_run(run, file);
  const std::vector<results::Record> earlier = paired_with(run, baseline);
  return deliver(gate::judge(run, earlier, options.rules), false, destinations, std::cout);
}

}  // namespace vkbench::app
