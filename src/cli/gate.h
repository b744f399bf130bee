// The gate, as `check` and `run --baseline` share it.
#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "cli/baseline_runs.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "results/verdict.h"

namespace vkbench::cli {

/// --baseline, --threshold, --gate-cpu, --expect-driver and --verdict.
std::vector<Option> gate_options();

std::vector<Format> verdict_formats();

/// The gate's flags and --filter. Throws UsageError.
results::GateRules parse_rules(const Settings& settings);

/// Shows the verdict and writes its files. A run that failed does not pass, whatever its rows say.
ExitCode deliver(results::Verdict verdict, bool run_failed, const Destinations& destinations,
                 std::ostream& shown);

/// Replaces each of the `outputs` that holds an earlier verdict by one that says that this run has none, so
/// that no failure, crash or signal can leave an old pass. Other files may be inputs, and stay as they are.
void retract_verdicts(const std::vector<std::string>& outputs);

/// A Command::prepare for the commands that measure.
void retract_verdict_flags(const Settings& settings);

class Gate {
 public:
  /// Reads the gate's flags and --filter, for a run with the cases `ids`. Throws UsageError.
  /// `shown_format` is that of the verdict that conclude() shows; a table by default.
  Gate(const Settings& settings, BaselineRuns baseline, const std::vector<std::string>& ids,
       const Paths& protected_files, const std::optional<std::string>& shown_format = {});

  const BaselineRuns& baseline() const { return baseline_; }

  /// See results::settle_doubts().
  void settle_doubts(results::Record& run, const results::Remeasure& remeasure) const;

  /// Shows the verdict and writes its files.
  ExitCode conclude(results::Record run, std::ostream& shown, bool run_failed = false) const;

 private:
  results::GateRules rules_;
  BaselineRuns baseline_;
  Destinations destinations_;
};

}  // namespace vkbench::cli
