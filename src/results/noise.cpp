#include "results/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "results/statistics.h"

namespace vkbench::results {
namespace {

double median_distance(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) {
    value = std::abs(value - middle);
  }
  return median(values);
}

}  // namespace

double log_cost(const Row& row) { return -std::log(row.rate()); }

double error_within(const Row& row) {
  // For normal noise: 1.483 median distances make a deviation, and a median's error is 1.253 times a mean's.
  constexpr double kErrorPerDistance = 1.483 * 1.253;
  const Seconds& seconds = row.seconds.value();
  // The row's own interval may reach to its one disturbed round, so it only stands in for missing rounds.
  const Interval bounds = seconds.interval.value_or(Interval{seconds.min, seconds.max});
  const double error = row.samples.size() < kRoundsForInterval
                           ? (bounds.high - bounds.low) / 4
                           : kErrorPerDistance * median_distance(round_medians(row.samples)) /
                                 std::sqrt(static_cast<double>(row.samples.size()));
  return std::max(error, row.timer_step / 2) / seconds.median;
}

Reference pool(const std::vector<const Row*>& rows) {
  std::vector<double> costs;
  std::vector<double> errors;
  for (const Row* row : rows) {
    costs.push_back(log_cost(*row));
    errors.push_back(error_within(*row));
  }
  const double middle = median(costs);
  if (costs.size() >= 3) {
    // A disturbance only ever slows a run. The margin is wide, as trimming honest noise causes false alarms.
    const double margin = std::max({0.03, 6 * median_distance(costs), 6 * median(errors)});
    std::erase_if(costs, [&](double cost) { return cost > middle + margin; });
  }
  const auto count = static_cast<double>(costs.size());
  const double mean = std::accumulate(costs.begin(), costs.end(), 0.0) / count;
  double squares = 0;
  for (const double cost : costs) {
    squares += (cost - mean) * (cost - mean);
  }
  return {mean, std::sqrt(squares / std::max(1.0, count - 1)), median(errors), costs.size()};
}

double t_quantile(double tail, double freedom) {
  double z = 0;
  for (int bit = 3; bit > -14; --bit) {
    const double step = std::ldexp(1.0, bit);
    z += std::erfc((z + step) / std::numbers::sqrt2) / 2 > tail ? step : 0;
  }
  // The logarithm of 1 + t²/freedom is close to a multiple of the square of a normal variable.
  return std::sqrt(freedom * std::expm1(z * z * (freedom - 1.5) / ((freedom - 1) * (freedom - 1))));
}

}  // namespace vkbench::results
