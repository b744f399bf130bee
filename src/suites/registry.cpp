#include "suites/registry.h"

#include "support/choices.h"

namespace vkbench::suites {

const std::vector<Benchmark>& all_benchmarks() {
  static const std::vector<Benchmark> benchmarks{saxpy::benchmark(),     fma::benchmark(),
                                                 scan::benchmark(),      sort::benchmark(),
                                                 bandwidth::benchmark(), user::benchmark()};
  return benchmarks;
}

const Benchmark& find_benchmark(const std::string& name) {
  return all_benchmarks()[choice_index("benchmark", name, to_vector(all_benchmarks(), &Benchmark::name))];
}

}  // namespace vkbench::suites
