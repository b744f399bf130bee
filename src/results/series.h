// A run's rows as curves over size, and what the curves say about the device.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/record.h"

namespace vkbench::results {

/// Reasons why a rate does not show what the device's memory or arithmetic can do.
struct Caveats {
  bool launch_bound = false;
  bool cached = false;
  bool throttled = false;
};

/// The rows with a rate that differ only in size.
struct Series {
  std::vector<const Row*> rows;  // by size; never empty

  const Row& largest() const { return *rows.back(); }

  /// The rate at the largest size, under sustained load if that was measured.
  double headline_rate() const;

  /// Those of headline_rate(). Vulkan does not tell a cache's size, so any working set below 64 MiB counts as
  /// cached.
  Caveats headline_caveats() const;

  Caveats caveats(const Row& row) const;
};

/// The id without its size, in lower case: "scan/shared/u32".
std::string series_name(const Row& row);

/// The size from which the device beats the CPU at every larger size that both ran.
struct Crossover {
  std::string name;                // "scan/u32"
  std::optional<std::uint64_t> n;  // absent if the CPU still wins at the largest
  std::uint64_t smallest = 0;
  std::uint64_t largest = 0;
};

/// All series of one run. It points into its record, which must outlive it.
class Curves {
 public:
  explicit Curves(const Record& record);

  const Record& record() const { return *record_; }
  const std::map<std::string, Series>& series() const { return series_; }

  /// A rate as a share of the device's own best: its memory bandwidth, or its arithmetic peak in that type.
  std::optional<double> share(const Row& row) const;

  /// By the time that the host waits, with the data already on the device.
  std::vector<Crossover> crossovers() const;

 private:
  const Record* record_;
  std::map<std::string, Series> series_;
  std::map<std::string, double> ceilings_;
};

}  // namespace vkbench::results
