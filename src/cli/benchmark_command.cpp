#include "benchmarks/registry.h"
#include "cli/device_commands.h"
#include "cli/measuring.h"
#include "measure/expand.h"
#include "measure/options.h"

namespace vkbench::cli {

std::vector<Command> benchmark_commands() {
  std::vector<Command> commands;
  for (const benchmarks::Benchmark& benchmark : benchmarks::all_benchmarks()) {
    commands.push_back({benchmark.name, benchmark.summary, benchmark.example,
                        with_measuring_options(measure::options_of(benchmark)),
                        [&benchmark](const Settings& settings) {
                          return measure_jobs(measure::expand(benchmark, settings), {}, settings);
                        }});
  }
  return commands;
}

}  // namespace vkbench::cli
