// Runs and saved results before the gate, and the files of its verdict.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/run.h"
#include "gate/verdict.h"

namespace vkbench::app {

struct GateOptions {
  gate::GateRules rules;
  std::vector<std::string> baselines;  // files and folders
  std::vector<std::string> ids;        // of the run's cases before any filter; thresholds must match one
  OutputOptions verdict;
};

std::vector<Format> verdict_formats();

/// Measures one side, and checks it against a baseline if there are `gate_options`.
ExitCode run_alone(Side side, const RunOptions& options, const std::optional<GateOptions>& gate_options);

/// Measures two sides in alternating rounds, and checks the second against the first.
ExitCode run_ab(std::vector<Side> sides, const RunOptions& options, GateOptions gate_options);

ExitCode check_file(const std::string& file, GateOptions options);

/// Replaces each of the `outputs` that holds an earlier verdict by one that says that this run has none, so
/// that no failure, crash or signal can leave an old pass. Other files may be inputs, and stay as they are.
void retract_verdicts(const std::vector<std::string>& outputs);

}  // namespace vkbench::app
