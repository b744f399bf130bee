// How far a case moves between runs of unchanged code. All figures are differences of natural logarithms.
#pragma once

#include <cstddef>
#include <vector>

#include "results/record.h"

namespace vkbench::gate {

using results::Row;

/// The logarithm of the time for one unit of work. `row` must have seconds.
double log_cost(const Row& row);

/// The standard error of a row's median, as its own rounds show it.
double error_within(const Row& row);

inline constexpr std::size_t kMostMeasurements = 5;

/// The deviation among the kMostMeasurements costs of one case in one process.
double repeat_deviation(std::vector<double> costs);

/// The standard error of a row of a case that moves by `noise` between runs. Measuring again averages out
/// only as much of it as was seen to differ among the measurements: the rest may last for the whole process.
double error_of_run(const Row& row, double noise);

/// One case over the runs of a baseline, without those that were disturbed throughout.
struct Reference {
  double log_cost = 0;
  double deviation = 0;     // between runs; 0 with only one
  double error_within = 0;  // of a typical run
  std::size_t runs = 0;
};

/// `rows` must not be empty, and all must have seconds.
Reference pool(const std::vector<const Row*>& rows);

/// The value that Student's t exceeds with probability `tail`, to a few percent. `freedom` is at least 3.
double t_quantile(double tail, double freedom);

}  // namespace vkbench::gate
