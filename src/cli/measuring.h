// What the benchmark subcommands and `run` share.
#pragma once

#include <vector>

#include "cli/command.h"
#include "cli/run.h"

namespace vkbench::cli {

/// A subcommand that measures, as plain data, so that `ab` can offer it too.
struct Measuring {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;  // those that choose the cases
  std::function<Request(const Settings&)> request;
};

Measuring scenario_measuring();
std::vector<Measuring> benchmark_measurings();

/// --filter, --dry-run, --tunings and --label.
std::vector<Option> run_options();

/// With the flags for outputs, the gate and the device.
Command command_for(const Measuring& measuring);

}  // namespace vkbench::cli
