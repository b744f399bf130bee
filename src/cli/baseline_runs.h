#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/outputs.h"
#include "results/baseline_folder.h"
#include "support/settings.h"

namespace vkbench::cli {

/// The runs that --baseline names, each once.
class BaselineRuns {
 public:
  /// Throws UsageError, also for a file that --output or --verdict would add to one of the folders.
  explicit BaselineRuns(const Settings& settings);

  /// Which no output may overwrite.
  Paths files() const;
  std::vector<std::string> ids() const;

  /// Throws UsageError if `run` is one of its runs, under any name.
  void refuse_own_run(const results::Record& run, const std::string& name) const;

  /// The files that were named, and of those in folders, the ones from this device.
  std::vector<results::Record> runs_for(const std::optional<results::Device>& device) const;

 private:
  struct Entry {
    results::SavedRun saved;
    bool is_named = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace vkbench::cli
