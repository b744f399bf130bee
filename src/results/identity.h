#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "results/record.h"

namespace vkbench::results {

/// Equal for runs on the same device, and fit for a folder's name: "nvidia-h100-80gb-hbm3-10de-2330".
/// Version numbers in the device's name are left out, so that it survives a driver update.
std::string device_key(const std::optional<Device>& device);

/// An id or a pattern in lower case, with each number spelled as in ids: "n=1024" for "N=1K".
std::string canonical_id(const std::string& id);

/// Pairs the cases of files whose ids are of version 1 with today's.
class CurrentIds {
 public:
  void add(const std::string& id, const std::string& former_id);

  /// Adds nothing from a record of version 1.
  void add(const Record& record);

  /// Gives the rows of a record of version 1 the ids that were added for the same cases.
  void apply_to(Record& record) const;

 private:
  std::map<std::string, std::string> by_former_id_;
  std::map<std::string, std::string> by_value_;  // for a number that is now spelled another way
};

/// Applies the ids of the newer `records` to the older ones.
void pair_ids(std::span<Record> records);

}  // namespace vkbench::results
