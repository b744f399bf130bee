#include "cli/gate.h"

#include <sstream>

#include "report/machine_formats.h"
#include "report/verdict_report.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

void render(const results::Verdict& verdict, const std::string& format, std::ostream& out) {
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
          .decision = results::Decision::kUndecided,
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
std::vector<results::Record> paired_with(results::Record& run, const BaselineRuns& baseline) {
  std::vector<results::Record> records = baseline.runs_for(run.device);
  records.push_back(std::move(run));
  results::pair_ids(records);
  run = std::move(records.back());
  records.pop_back();
  return records;
}

}  // namespace

std::vector<Option> gate_options() {
  return {{"baseline", Kind::kRepeated, "FILE|FOLDER",
           "Earlier results to check against; several pool their noise"},
          {"threshold", Kind::kRepeated, "[PATTERN=]PERCENT", "The slowdown to tolerate; default 5%"},
          {"gate-cpu", Kind::kSwitch, "", "Let the CPU variants' times count too"},
          {"expect-driver", Kind::kValue, "TEXT", "Do not pass unless the driver's name contains this"},
          {"verdict", Kind::kRepeated, "[FORMAT:]FILE",
           "Also write the verdict: .md, .json, .xml (JUnit) or .txt"}};
}

std::vector<Format> verdict_formats() {
  return {{"table", ".txt"}, {"markdown", ".md"}, {"json", ".json"}, {"junit", ".xml"}};
}

results::GateRules parse_rules(const Settings& settings) {
  results::GateRules rules{.filters = settings.all("filter"),
                           .expected_driver = settings.one("expect-driver").value_or(""),
                           .gate_cpu = settings.is_on("gate-cpu")};
  for (const std::string& text : settings.all("threshold")) {
    rules.thresholds.push_back(results::parse_threshold(text));
  }
  return rules;
}

ExitCode deliver(results::Verdict verdict, bool run_failed, const Destinations& destinations,
                 std::ostream& shown) {
  if (run_failed && verdict.decision == results::Decision::kPass) {
    verdict.problems.emplace_back("The run failed; its log has the cause.");
    verdict.decision = results::Decision::kBroken;
  }
  destinations.finish([&](const std::string& format, std::ostream& out) { render(verdict, format, out); },
                      shown);
  return static_cast<ExitCode>(verdict.decision);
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

void retract_verdict_flags(const Settings& settings) {
  if (!settings.has("dry-run")) {
    retract_verdicts(settings.all("verdict"));
  }
}

Gate::Gate(const Settings& settings, BaselineRuns baseline, const std::vector<std::string>& ids,
           const Paths& protected_files, const std::optional<std::string>& shown_format)
    : rules_(parse_rules(settings)),
      baseline_(std::move(baseline)),
      destinations_(verdict_formats(), shown_format, settings.all("verdict"),
                    joined<fs::path>({protected_files, baseline_.files()})) {
  if (!settings.has("baseline")) {
    throw UsageError("there is nothing to check against; add --baseline FILE or --baseline FOLDER");
  }
  results::require_matches(rules_.thresholds, joined<std::string>({ids, baseline_.ids()}));
}

void Gate::settle_doubts(results::Record& run, const results::Remeasure& remeasure) const {
  results::settle_doubts(run, paired_with(run, baseline_), rules_, remeasure);
}

ExitCode Gate::conclude(results::Record run, std::ostream& shown, bool run_failed) const {
  const std::vector<results::Record> baseline = paired_with(run, baseline_);
  return deliver(results::judge(run, baseline, rules_), run_failed, destinations_, shown);
}

}  // namespace vkbench::cli
