#pragma once

#include <string>
#include <vector>

#include "benchmarks/benchmark.h"

namespace vkbench::benchmarks {

Benchmark saxpy();
Benchmark fma_flops();
Benchmark scan();
Benchmark hotsort();
Benchmark bandwidth();
Benchmark kernel();

const std::vector<Benchmark>& all_benchmarks();

/// Throws UsageError, with the nearest name.
const Benchmark& find_benchmark(const std::string& name);

}  // namespace vkbench::benchmarks
