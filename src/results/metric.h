#pragma once

#include <array>
#include <string>

namespace vkbench::results {

/// How to read a row's rate. It travels with the row, so that reports need know no benchmark.
struct Metric {
  /// What bounds the rate. Reports show the rate as a share of the best that the device reached there.
  enum class Ceiling { kNone, kMemory, kArithmetic };
  static constexpr std::array kCeilingNames{"none", "memory", "arithmetic"};

  std::string unit;  // such as "B/s"
  Ceiling ceiling = Ceiling::kNone;
  std::string time_of;             // if it reads as a time, what that is the time of: "load"
  bool may_fit_cache = false;      // a small working set then flatters it
  bool shows_working_set = false;  // beside the rate
  bool ranks_variants = false;     // they all do the same work, so reports name the quickest
  std::string headline;            // its line in a scenario's summary, which the quickest such row fills
  std::string share_of;            // another headline, if this one reads as a share of that

  bool operator==(const Metric&) const = default;
};

/// The metric that suits a unit, when nothing else is known of the work.
Metric metric_of_unit(const std::string& unit);

struct Row;

/// For a row that was saved before rows had a metric. It has its unit.
Metric metric_of_older_row(const Row& row);

}  // namespace vkbench::results
