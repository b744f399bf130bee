#include "results/series.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace vkbench::results {
namespace {

constexpr double kLaunchSeconds = 10e-6;  // an empty kernel takes a third of this on a fast GPU
constexpr std::uint64_t kLargestCache = 64U << 20U;
constexpr double kThrottledSlowdown = 1.05;

/// Each type has its own arithmetic peak. Empty if nothing bounds the row.
std::string ceiling_name(const Row& row) {
  if (row.on_cpu() || row.metric.ceiling == Metric::Ceiling::kNone) {
    return "";
  }
  return row.metric.unit + (row.metric.ceiling == Metric::Ceiling::kArithmetic ? row.type : "");
}

}  // namespace

double Series::headline_rate() const { return largest().sustained_rate().value_or(largest().rate()); }

Caveats Series::headline_caveats() const {
  Caveats found = caveats(largest());

  found.cached = largest().metric.may_fit_cache && largest().working_set < kLargestCache;
  return found;
}

Caveats Series::caveats(const Row& row) const {
  const double time = row.seconds.value().median;
  // Where four times the work takes less than twice the time, the fixed cost dominates.
  const bool flat = std::ranges::any_of(rows, [&](const Row* other) {
    return row.n && other->n && *other->n / 4 >= *row.n && other->seconds->median < 2 * time;
  });
  return {.launch_bound = !row.on_cpu() && row.metric.time_of.empty() && (flat || time < kLaunchSeconds),
          .cached = row.metric.ceiling == Metric::Ceiling::kMemory && row.rate() > 1.1 * largest().rate(),
          .throttled = 1 + row.drift.value_or(0) > kThrottledSlowdown ||
                       row.rate() > kThrottledSlowdown * row.sustained_rate().value_or(row.rate())};
}

std::string series_name(const Row& row) {
  std::string name = lower_case(row.id);
  if (const std::size_t start = name.find("/n="); start != std::string::npos) {
    name.erase(start, name.find_first_of("/,", start + 1) - start);
  }
  return name;
}

Curves::Curves(const Record& record) : record_(&record) {
  for (const Row& row : record.rows) {
    if (row.seconds) {
      series_[series_name(row)].rows.push_back(&row);
    }
  }
  for (auto& [name, series] : series_) {
    std::ranges::sort(series.rows, [](const Row* a, const Row* b) { return a->n < b->n; });
    const std::string ceiling = ceiling_name(series.largest());
    if (!ceiling.empty() && !series.largest().has_user_shader() && !series.headline_caveats().cached) {
      ceilings_[ceiling] = std::max(ceilings_[ceiling], series.largest().rate());
    }
  }
}

std::optional<double> Curves::share(const Row& row) const {
  const auto ceiling = ceilings_.find(ceiling_name(row));
  return ceiling == ceilings_.end() ? std::nullopt : std::optional(row.rate() / ceiling->second);
}

std::vector<Crossover> Curves::crossovers() const {
  struct Best {
    double cpu = HUGE_VAL;
    double device = HUGE_VAL;
  };
  std::map<std::string, std::map<std::uint64_t, Best>> races;
  for (const Row& row : record_->rows) {
    if (row.seconds && row.n && row.params.empty() && row.metric.time_of.empty()) {
      Best& best = races[row.benchmark + "/" + row.type][*row.n];
      double& time = row.on_cpu() ? best.cpu : best.device;
      time = std::min(time, std::max(row.wall_seconds, row.seconds->median));
    }
  }
  std::vector<Crossover> found;
  for (auto& [name, sizes] : races) {
    std::erase_if(sizes, [](const auto& size) { return std::isinf(size.second.cpu + size.second.device); });
    if (!sizes.empty()) {
      Crossover& crossover = found.emplace_back(Crossover{
          .name = name, .n = {}, .smallest = sizes.begin()->first, .largest = sizes.rbegin()->first});
      for (auto size = sizes.rbegin(); size != sizes.rend() && size->second.device < size->second.cpu;
           ++size) {
        crossover.n = size->first;
      }
    }
  }
  return found;
}

}  // namespace vkbench::results
