#include "results/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace vkbench::results {
namespace {

/// How many of `count` sorted values can be dropped at each end while the rest still enclose the true
/// median at 95%. The number of values below the median is binomial with p = 1/2.
std::size_t droppable(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (std::size_t below = 1;; ++below) {
    const auto k = static_cast<double>(below);
    log_chance += std::log((n - k + 1) / k);
    tail += std::exp(log_chance);
    if (tail > 0.025) {
      return below - 1;
    }
  }
}

}  // namespace

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle : std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

std::vector<double> round_medians(const Rounds& rounds) {
  std::vector<double> medians(rounds.size());
  std::ranges::transform(rounds, medians.begin(), median);
  return medians;
}

Seconds summarize(const Rounds& rounds, double timer_step) {
  std::vector<double> all;
  for (const auto& round : rounds) {
    all.insert(all.end(), round.begin(), round.end());
  }
  const auto [min, max] = std::ranges::minmax_element(all);
  const double mean = std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
  Seconds seconds{.median = median(all), .mean = std::clamp(mean, *min, *max), .min = *min, .max = *max};
  if (rounds.size() >= kRoundsForInterval) {
    std::vector<double> medians = round_medians(rounds);
    std::ranges::sort(medians);
    const std::size_t dropped = droppable(medians.size());
    seconds.interval = {.low = std::max(0.0, std::min(medians[dropped], seconds.median - timer_step)),
                        .high = std::max(medians[medians.size() - 1 - dropped], seconds.median + timer_step)};
  }
  return seconds;
}

std::optional<double> drift(const Rounds& rounds, double timer_step) {
  // Thirds of fewer than three rounds would be apart by chance too often.
  const std::ptrdiff_t third = std::ssize(rounds) / 3;
  if (third < 3) {
    return std::nullopt;
  }
  const std::vector<double> medians = round_medians(rounds);
  const std::vector<double> early(medians.begin(), medians.begin() + third);
  const std::vector<double> late(medians.end() - third, medians.end());
  const auto [early_min, early_max] = std::ranges::minmax_element(early);
  const auto [late_min, late_max] = std::ranges::minmax_element(late);
  const bool apart = *late_min > *early_max + timer_step || *early_min > *late_max + timer_step;
  const double change = median(late) / median(early) - 1;
  return apart && std::abs(change) > 0.02 ? std::optional(change) : std::nullopt;
}

}  // namespace vkbench::results
