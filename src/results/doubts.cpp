#include <algorithm>
#include <iterator>

#include "results/verdict.h"

namespace vkbench::results {
namespace {

std::set<std::string> doubtful(const Verdict& verdict) {
  std::set<std::string> ids;
  for (const CaseVerdict& each : verdict.cases) {
    if (each.blocks() && each.change) {
      ids.insert(each.id);
    }
  }
  return ids;
}

/// A case that fails even once is broken, however fast its other measurements were.
Row representative(std::vector<Row> measurements) {
  std::sort(measurements.begin(), measurements.end(),
            [](const Row& a, const Row& b) { return a.rate() > b.rate(); });
  Row row = measurements.back().seconds ? measurements.at(1) : measurements.back();
  row.details["measurements"] = std::int64_t{std::ssize(measurements)};
  return row;
}

}  // namespace

void settle_doubts(Record& run, const std::vector<Record>& baseline, const GateRules& rules,
                   const Remeasure& remeasure) {
  constexpr int kStages = 2;
  constexpr int kMeasurementsPerStage = 2;
  std::map<std::string, std::vector<Row>> measurements;
  for (int stage = 0; stage < kStages; ++stage) {
    const std::set<std::string> ids = doubtful(judge(run, baseline, rules));
    for (int i = 0; i < kMeasurementsPerStage && !ids.empty(); ++i) {
      for (const Row& again : remeasure(ids)) {
        const auto row =
            std::find_if(run.rows.begin(), run.rows.end(), [&](const Row& r) { return r.id == again.id; });
        std::vector<Row>& taken = measurements.try_emplace(again.id, 1, *row).first->second;
        taken.push_back(again);
        *row = representative(taken);
      }
    }
  }
}

}  // namespace vkbench::results
