#pragma once

#include <string>
#include <vector>

#include "benchmarks/benchmark.h"

namespace vkbench::benchmarks {

const std::vector<Benchmark>& all_benchmarks();

/// Throws UsageError, with the nearest name.
const Benchmark& find_benchmark(const std::string& name);

}  // namespace vkbench::benchmarks
