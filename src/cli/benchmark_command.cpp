#include "benchmarks/registry.h"
#include "cli/device_commands.h"
#include "cli/measuring.h"
#include "measure/expand.h"
#include "measure/options.h"

namespace vkbench::cli {

std::vector<Measuring> benchmark_measurings() {
  std::vector<Measuring> all;
  for (const benchmarks::Benchmark& benchmark : benchmarks::all_benchmarks()) {
    all.push_back({benchmark.name, benchmark.summary, benchmark.example, measure::options_of(benchmark),
                   [&benchmark](const Settings& settings) {
                     return Request{settings, {}, measure::expand(benchmark, settings)};
                   }});
  }
  return all;
}

std::vector<Command> benchmark_commands() {
  std::vector<Command> commands;
  for (const Measuring& measuring : benchmark_measurings()) {
    commands.push_back(command_for(measuring));
  }
  return commands;
}

}  // namespace vkbench::cli
