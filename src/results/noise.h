// How far a case moves between runs of unchanged code. All figures are differences of natural logarithms.
#pragma once

#include <cstddef>
#include <vector>

#include "results/record.h"

namespace vkbench::results {

/// The logarithm of the time for one unit of work. `row` must have seconds.
double log_cost(const Row& row);

/// The standard error of a row's median, as its own rounds show it.
double error_within(const Row& row);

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

}  // namespace vkbench::results
