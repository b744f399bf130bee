// The list of benchmarks. Each has a folder here, and one of the same name in shaders/.
#pragma once

#include <string>
#include <vector>

#include "workload/benchmark.h"

// clang-format off
namespace vkbench {
namespace saxpy     { Benchmark benchmark(); }
namespace fma       { Benchmark benchmark(); }
namespace scan      { Benchmark benchmark(); }
namespace sort      { Benchmark benchmark(); }
namespace bandwidth { Benchmark benchmark(); }
namespace user      { Benchmark benchmark(); }
}  // namespace vkbench
// clang-format on

namespace vkbench::suites {

Benchmark saxpy();
Benchmark fma_flops();
Benchmark scan();
Benchmark hotsort();
Benchmark bandwidth();
Benchmark kernel();

const std::vector<Benchmark>& all_benchmarks();

/// Throws UsageError if there is none of that name.
const Benchmark& find_benchmark(const std::string& name);

}  // namespace vkbench::suites
