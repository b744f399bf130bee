#include "gate/remeasure.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "gate/noise.h"

namespace vkbench::gate {
namespace {

std::set<std::string> suspect_ids(const Verdict& verdict, bool gains_too) {
  std::set<std::string> ids;
  for (const CaseVerdict& each : verdict.cases) {
    if (each.change && (each.blocks() || (gains_too && each.finding == Finding::kFaster))) {
      ids.insert(each.id);
    }
  }
  return ids;
}

struct Judged {
  Row row;
  std::optional<Change> change;
};

/// A case that fails even once is broken, however fast its other measurements were.
Row representative(std::vector<Judged> measurements) {
  const auto at_worst = [](const Judged& each) {
    return each.change ? each.change->interval.high : HUGE_VAL;
  };
  std::ranges::sort(measurements,
                    [&](const Judged& a, const Judged& b) { return at_worst(a) < at_worst(b); });
  const bool all_ran = measurements.back().change.has_value();
  Row row = (all_ran ? measurements.at(1) : measurements.back()).row;
  row.details["measurements"] = std::int64_t{std::ssize(measurements)};
  if (all_ran && measurements.size() == kMostMeasurements) {
    std::vector<double> costs(measurements.size());
    std::ranges::transform(measurements, costs.begin(),
                           [](const Judged& each) { return std::log1p(each.change.value().estimate); });
    row.details[results::kRepeatDeviation] = repeat_deviation(costs);
  }
  return row;
}

std::map<std::string, std::optional<Change>> changes(const Verdict& verdict) {
  std::map<std::string, std::optional<Change>> by_id;
  for (const CaseVerdict& each : verdict.cases) {
    by_id[each.id] = each.change;
  }
  return by_id;
}

using Pair = std::array<Row, 2>;

Pair representative(std::vector<Pair> measurements) {
  const auto broken = std::ranges::find_if(
      measurements, [](const Pair& pair) { return !pair[0].seconds || !pair[1].seconds; });
  if (broken != measurements.end()) {
    return *broken;
  }
  std::ranges::sort(measurements, [](const Pair& a, const Pair& b) {
    return a[1].rate() / a[0].rate() < b[1].rate() / b[0].rate();
  });
  Pair pair = measurements[measurements.size() / 2];
  pair[0].details["measurements"] = pair[1].details["measurements"] = std::int64_t{std::ssize(measurements)};
  return pair;
}

Row& row_of(Record& record, const std::string& id) {
  return *std::ranges::find_if(record.rows, [&](const Row& row) { return row.id == id; });
}

void in_stages(const std::function<std::set<std::string>()>& suspects, const Remeasure& remeasure,
               const std::function<void(const std::vector<Record>&)>& take) {
  constexpr int kStages = 2;
  constexpr int kMeasurementsPerStage = 2;
  static_assert(1 + kStages * kMeasurementsPerStage == kMostMeasurements);
  for (int stage = 0; stage < kStages; ++stage) {
    const std::set<std::string> ids = suspects();
    for (int i = 0; i < kMeasurementsPerStage && !ids.empty(); ++i) {
      take(remeasure(ids));
    }
  }
}

}  // namespace

void remeasure_suspects(Record& run, const std::vector<Record>& baseline, const GateRules& rules,
                        const Remeasure& remeasure) {
  std::map<std::string, std::vector<Judged>> measurements;
  std::map<std::string, std::optional<Change>> before;  // at the start of the stage
  const auto take = [&](const std::vector<Record>& fresh) {
    const Record repeat{
        .tool = run.tool, .run = run.run, .host = run.host, .device = run.device, .rows = fresh.front().rows};

    const auto now = changes(judge(repeat, baseline, rules));
    for (const Row& again : repeat.rows) {
      Row& row = row_of(run, again.id);
      auto& taken = measurements.try_emplace(row.id, 1, Judged{row, before.at(row.id)}).first->second;
      taken.push_back({again, now.at(row.id)});
      row = representative(taken);
    }
  };
  const auto suspects = [&] {
    const Verdict verdict = judge(run, baseline, rules);
    before = changes(verdict);
    return suspect_ids(verdict, false);
  };
  in_stages(suspects, remeasure, take);
}

void remeasure_suspects(std::span<Record, 2> sides, const GateRules& rules, const Remeasure& remeasure) {
  std::map<std::string, std::vector<Pair>> measurements;
  const auto take = [&](const std::vector<Record>& fresh) {
    const std::vector<Row>& first = fresh.front().rows;
    const std::vector<Row>& second = fresh.back().rows;
    for (std::size_t i = 0; i < std::min(first.size(), second.size()) && first[i].id == second[i].id; ++i) {
      Row& a = row_of(sides[0], first[i].id);
      Row& b = row_of(sides[1], first[i].id);
      std::vector<Pair>& taken = measurements.try_emplace(a.id, 1, Pair{a, b}).first->second;
      taken.push_back({first[i], second[i]});
      const Pair chosen = representative(taken);
      std::tie(a, b) = std::tie(chosen[0], chosen[1]);
    }
  };
  in_stages([&] { return suspect_ids(judge(sides[1], {sides[0]}, rules), true); }, remeasure, take);
}

}  // namespace vkbench::gate
