#include "benchmarks/registry.h"

#include "support/error.h"
#include "support/text.h"

namespace vkbench::benchmarks {

const std::vector<Benchmark>& all_benchmarks() {
  static const std::vector<Benchmark> benchmarks{saxpy(),   fma_flops(), scan(),
                                                 hotsort(), bandwidth(), kernel()};
  return benchmarks;
}

const Benchmark& find_benchmark(const std::string& name) {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : all_benchmarks()) {
    if (benchmark.name == lower_case(name)) {
      return benchmark;
    }
    names.push_back(benchmark.name);
  }
  throw UsageError("unknown benchmark \"" + name + "\"; " + suggest(name, names));
}

}  // namespace vkbench::benchmarks
