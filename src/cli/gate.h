// The gate, as `check` and `run --baseline` share it.
#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "cli/command.h"
#include "cli/outputs.h"
#include "results/verdict.h"

namespace vkbench::cli {

/// --baseline, --threshold, --gate-cpu, --expect-driver and --verdict.
std::vector<Option> gate_options();

std::vector<Format> verdict_formats();

/// The gate's flags and --filter. Throws UsageError.
results::GateRules parse_rules(const Settings& settings);

/// Shows the verdict and writes its files.
ExitCode deliver(const results::Verdict& verdict, const Destinations& destinations, std::ostream& shown);

/// The JSON files in `folder` and in the folders directly below it, in order, hidden ones aside.
Paths result_files(const std::filesystem::path& folder);

/// The files that --baseline names, which no output may overwrite.
Paths baseline_files(const Settings& settings);

class Gate {
 public:
  /// Reads the gate's flags, --filter and every baseline file. Throws UsageError.
  /// `shown_format` is that of the verdict that conclude() shows; a table by default.
  Gate(const Settings& settings, const Paths& protected_files,
       const std::optional<std::string>& shown_format = {});

  /// The files that were named, and of those in folders, the ones from this device.
  std::vector<results::Record> baseline(const std::optional<results::Device>& device) const;

  /// See results::settle_doubts().
  void settle_doubts(results::Record& run, const results::Remeasure& remeasure) const;

  /// Shows the verdict and writes its files.
  ExitCode conclude(const results::Record& run, std::ostream& shown) const;

 private:
  results::GateRules rules_;
  Destinations destinations_;
  std::vector<results::Record> named_;
  std::vector<results::Record> in_folders_;
};

}  // namespace vkbench::cli
