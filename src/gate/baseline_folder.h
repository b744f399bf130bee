// The files of a baseline. `baseline` keeps a device's runs as run-1.json, run-2.json and so on, in a folder
// that may also hold the user's files.
#pragma once

#include <filesystem>
#include <vector>

#include "results/record.h"
#include "support/folder_lock.h"

namespace vkbench::gate {

using results::Record;
using results::Row;

struct SavedRun {
  std::filesystem::path path;
  Record record;
};

/// The results in `folder` and in the folders directly below it, hidden ones aside. Where `baseline` has
/// written a device's runs, only those are the device's baseline. Throws UsageError.
std::vector<SavedRun> read_baseline_folder(const std::filesystem::path& folder);

/// Whether read_baseline_folder() looks at a file of that name.
bool is_in_baseline_folder(const std::filesystem::path& file, const std::filesystem::path& folder);

/// Reads and changes the runs that `baseline` wrote for one device. Other processes wait while it lives.
class DeviceBaseline {
 public:
  /// Completes an update that was cut short. Throws UsageError.
  explicit DeviceBaseline(std::filesystem::path folder);

  const std::vector<Record>& runs() const { return runs_; }

  /// Puts the `fresh` runs in, and takes their cases out of the earlier ones. Whenever the process ends,
  /// readers find all of this done or none of it. Returns the number of earlier cases that remain.
  std::size_t update(std::vector<Record> fresh) &&;

 private:
  std::filesystem::path folder_;
  FolderLock lock_;
  std::vector<Record> runs_;
};

}  // namespace vkbench::gate
