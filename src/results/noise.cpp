#include "results/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "results/statistics.h"

namespace vkbench::results {

double log_cost(const Row& row) { return -std::log(row.rate()); }

double error_within(const Row& row) {
  const Seconds& seconds = row.seconds.value();
  // A 95% interval is four standard errors wide. With too few rounds for one, the range stands in.
  const Interval bounds = seconds.interval.value_or(Interval{seconds.min, seconds.max});
  return std::max(bounds.high - bounds.low, 2 * row.timer_step) / (4 * seconds.median);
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
    std::vector<double> distances(costs.size());
    std::transform(costs.begin(), costs.end(), distances.begin(),
                   [&](double c) { return std::abs(c - middle); });
    const double margin = std::max({0.03, 6 * median(distances), 6 * median(errors)});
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
  for (double step = 8; step > 1e-4; step /= 2) {
    z += std::erfc((z + step) / std::numbers::sqrt2) / 2 > tail ? step : 0;
  }
  // The logarithm of 1 + t²/freedom is close to a multiple of the square of a normal variable.
  return std::sqrt(freedom * std::expm1(z * z * (freedom - 1.5) / ((freedom - 1) * (freedom - 1))));
}

}  // namespace vkbench::results
