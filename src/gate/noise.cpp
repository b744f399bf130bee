#include "gate/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "results/statistics.h"

namespace vkbench::gate {
namespace {

double median_distance(std::vector<double> values) {
  const double middle = results::median(values);
  for (double& value : values) {
    value = std::abs(value - middle);
  }
  return results::median(values);
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The sample's standard deviation; 0 for a single value.
double deviation_of(const std::vector<double>& values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return std::sqrt(squares / std::max(1.0, static_cast<double>(values.size()) - 1));
}

/// A disturbance only ever slows a run. The margin is wide, as trimming honest noise causes false alarms.
void leave_out_disturbed(std::vector<double>& costs, double error_within) {
  if (costs.size() < 3) {
    return;
  }
  const double most = results::median(costs) + std::max({0.03, 6 * median_distance(costs), 6 * error_within});
  std::erase_if(costs, [&](double cost) { return cost > most; });
}

}  // namespace

double log_cost(const Row& row) { return -std::log(row.rate()); }

double error_within(const Row& row) {
  // For normal noise: 1.483 median distances make a deviation, and a median's error is 1.253 times a mean's.
  constexpr double kErrorPerDistance = 1.483 * 1.253;
  const results::Seconds& seconds = row.seconds.value();
  // The row's own interval may reach to its one disturbed round, so it only stands in for missing rounds.
  const results::Interval bounds = seconds.interval.value_or(results::Interval{seconds.min, seconds.max});
  const double error = row.samples.size() < results::kRoundsForInterval
                           ? (bounds.high - bounds.low) / 4
                           : kErrorPerDistance * median_distance(results::round_medians(row.samples)) /
                                 std::sqrt(static_cast<double>(row.samples.size()));
  return std::max(error, row.timer_step / 2) / seconds.median;
}

double repeat_deviation(std::vector<double> costs) {
  // The slowest may have been disturbed. Without it, five normal values have 0.82 of their deviation.
  constexpr double kShareLeft = 0.82;
  costs.erase(std::ranges::max_element(costs));
  return deviation_of(costs) / kShareLeft;
}

double error_of_run(const Row& row, double noise) {
  constexpr double kVarianceOfSecond = 0.31;  // of five normal values
  const double single = std::max(noise, error_within(row));
  const double fresh = std::min(single, row.positive(results::kRepeatDeviation).value_or(0));
  return std::sqrt(single * single - (1 - kVarianceOfSecond) * fresh * fresh);
}

Reference pool(const std::vector<const Row*>& rows) {
  std::vector<double> costs;
  std::vector<double> errors;
  for (const Row* row : rows) {
    costs.push_back(log_cost(*row));
    errors.push_back(error_within(*row));
  }
  leave_out_disturbed(costs, results::median(errors));
  return {.log_cost = mean_of(costs),
          .deviation = deviation_of(costs),
          .error_within = results::median(errors),
          .runs = costs.size()};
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

}  // namespace vkbench::gate
