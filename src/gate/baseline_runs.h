#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/baseline_folder.h"
#include "support/files.h"

namespace vkbench::gate {

/// The runs that --baseline names, each once.
class BaselineRuns {
 public:
  /// Throws UsageError, also if one of the `outputs` would be added to one of the folders.
  BaselineRuns(const std::vector<std::string>& names, const Paths& outputs);

  /// Which no output may overwrite.
  Paths files() const;
  std::vector<std::string> ids() const;

  /// Throws UsageError if `run` is one of its runs, under any name.
  void refuse_own_run(const results::Record& run, const std::string& name) const;

  /// The files that were named, and of those in folders, the ones from this device.
  std::vector<results::Record> runs_for(const std::optional<results::Device>& device) const;

 private:
  struct Entry {
    SavedRun saved;
    bool is_named = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace vkbench::gate
