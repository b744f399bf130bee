#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "results/series.h"

namespace vkbench::results {

/// Runs side by side; the first is the reference. It points into the records, which must outlive it.
struct Comparison {
  struct Case {
    const Row* first;              // from the first run that has the case
    std::vector<const Row*> rows;  // one for each run; null where it has none

    /// The rate of `run` over the reference's, if both have one in the same unit.
    std::optional<double> ratio(std::size_t run) const;

    /// Whether `run` measured it by another timer or at another revision than the reference did.
    bool unlike(std::size_t run) const;
  };

  struct Benchmark {
    std::string name;
    std::vector<Case> cases;
    std::size_t common = 0;     // cases that every run measured alike, on its device
    std::vector<double> means;  // for each run, the geometric mean of the ratios of those; empty without any
  };

  explicit Comparison(std::span<const Record> records);

  std::vector<Curves> runs;
  std::vector<Benchmark> benchmarks;
};

}  // namespace vkbench::results
