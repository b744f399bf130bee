// The gate's decision. docs/gate.md gives the rules.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/record.h"

namespace vkbench::gate {

using results::Record;
using results::Row;

inline constexpr double kDefaultThreshold = 0.05;

enum class Finding { kBroken, kSlower, kMissing, kInconclusive, kFaster, kNew, kSame };
inline constexpr std::array kFindingNames{"broken", "slower", "missing", "inconclusive",
                                          "faster", "new",    "same"};

inline std::string to_string(Finding finding) { return kFindingNames.at(static_cast<std::size_t>(finding)); }

/// The values are the exit codes.
enum class Decision { kPass = 0, kRegression = 1, kBroken = 3, kUndecided = 5 };

/// In the time for the same work: 0.04 is 4% slower.
struct Change {
  double estimate = 0;
  results::Interval interval;  // at 95%, with the noise between runs
  double noise = 0;            // the standard deviation between runs that was allowed for
};

struct CaseVerdict {
  std::string id;
  Finding finding = Finding::kSame;
  bool gated = true;  // whether the finding counts toward the decision
  double threshold = kDefaultThreshold;
  bool unverified = false;
  std::string unit;
  std::optional<double> baseline_rate;
  std::optional<double> rate;
  std::optional<Change> change;
  std::vector<std::string> notes;

  bool blocks() const { return gated && finding <= Finding::kInconclusive; }
};

struct Verdict {
  std::string title;
  Decision decision = Decision::kPass;
  std::size_t baseline_runs = 0;
  std::vector<std::string> problems;  // with the run as a whole; any of them prevents a pass
  std::vector<std::string> changes;   // to the driver and the tool
  std::vector<CaseVerdict> cases;
};

struct GateRules {
  std::vector<results::Threshold> thresholds;  // come after the run's own
  std::vector<std::string> filters;
  std::string expected_driver;
  bool gate_cpu = false;
  bool any_device = false;  // in an A/B run
};

Verdict judge(const Record& run, const std::vector<Record>& baseline, const GateRules& rules);

}  // namespace vkbench::gate
