#include "results/noise.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "results/statistics.h"

namespace vkbench::results {
namespace {

// On lavapipe, a case's time goes with the yardstick's to a power of 0.2 (arithmetic) to 1.5 (memory).
// That is all there is to go by where the host had one speed throughout the baseline.
constexpr double kUsualSlope = 0.9;
constexpr double kUsualSlopeError = 0.35;
constexpr double kUsualResidual = 0.06;
constexpr double kUsualWeight = kUsualResidual * kUsualResidual / (kUsualSlopeError * kUsualSlopeError);

struct Point {
  double host = 0;
  double cost = 0;

  double cost_at_usual_slope() const { return cost - kUsualSlope * host; }
};

double median_distance(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) {
    value = std::abs(value - middle);
  }
  return median(values);
}

/// The yardstick is that of the faster half of its readings, so the cost is that of the faster half of the
/// rounds.
Point beside_host(const Row& row) {
  const double half = row.samples.empty() ? 0 : faster_half(round_medians(row.samples));
  const double gain = half > 0 ? std::log(half / summarize(row.samples, 0).median) : 0;
  return {std::log(row.host_yardstick().value()), log_cost(row) + gain};
}

/// A disturbance only ever slows a run. The margin is wide, as trimming honest noise causes false alarms.
void leave_out_disturbed(std::vector<Point>& points, double error_within) {
  if (points.size() < 3) {
    return;
  }
  std::vector<double> costs(points.size());
  std::transform(points.begin(), points.end(), costs.begin(), std::mem_fn(&Point::cost_at_usual_slope));
  const double most = median(costs) + std::max({0.03, 6 * median_distance(costs), 6 * error_within});
  std::erase_if(points, [&](const Point& point) { return point.cost_at_usual_slope() > most; });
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

double repeat_deviation(std::vector<double> costs) {
  // The slowest may have been disturbed. Without it, five normal values have 0.82 of their deviation.
  constexpr double kShareLeft = 0.82;
  costs.erase(std::max_element(costs.begin(), costs.end()));
  const auto count = static_cast<double>(costs.size());
  const double mean = std::accumulate(costs.begin(), costs.end(), 0.0) / count;
  double squares = 0;
  for (const double cost : costs) {
    squares += (cost - mean) * (cost - mean);
  }
  return std::sqrt(squares / (count - 1)) / kShareLeft;
}

double error_of_run(const Row& row, double noise) {
  constexpr double kVarianceOfSecond = 0.31;  // of five normal values
  const double single = std::max(noise, error_within(row));
  const double fresh = std::min(single, row.positive(kRepeatDeviation).value_or(0));
  return std::sqrt(single * single - (1 - kVarianceOfSecond) * fresh * fresh);
}

Departure Reference::departure(const Row& row) const {
  if (!host) {
    return {results::log_cost(row) - log_cost};
  }
  const Point point = beside_host(row);
  const double distance = point.host - host->log_yardstick;
  const double explained = host->slope * distance;
  return {point.cost - log_cost - explained, explained, host->slope_error * std::abs(distance)};
}

Reference pool(const std::vector<const Row*>& rows, bool fit_host) {
  fit_host = fit_host && std::all_of(rows.begin(), rows.end(), std::mem_fn(&Row::host_yardstick));
  std::vector<Point> points;
  std::vector<double> errors;
  for (const Row* row : rows) {
    points.push_back(fit_host ? beside_host(*row) : Point{0, log_cost(*row)});
    errors.push_back(error_within(*row));
  }
  leave_out_disturbed(points, median(errors));

  const auto count = static_cast<double>(points.size());
  Point mean;
  for (const Point& point : points) {
    mean = {mean.host + point.host / count, mean.cost + point.cost / count};
  }
  // Least squares, in which the usual slope counts as evidence beside that of the runs.
  double weight = kUsualWeight;
  double products = kUsualWeight * kUsualSlope;
  for (Point& point : points) {
    point = {point.host - mean.host, point.cost - mean.cost};
    weight += point.host * point.host;
    products += point.host * point.cost;
  }
  const double slope = std::max(0.0, products / weight);
  double squares = 0;
  for (const Point& point : points) {
    squares += std::pow(point.cost - slope * point.host, 2);
  }
  const double deviation = std::sqrt(squares / std::max(1.0, count - 2 + kUsualWeight / weight));
  const HostFit fit{mean.host, slope, std::max(deviation, kUsualResidual) / std::sqrt(weight)};
  return {mean.cost, deviation, median(errors), points.size(), fit_host ? std::optional(fit) : std::nullopt};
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
