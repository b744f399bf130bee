#pragma once

#include <vector>

#include "app/run.h"
#include "cli/command.h"

namespace vkbench::cli {

/// A subcommand that measures, as plain data, so that `ab` can offer it too.
struct Measuring {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;  // those that choose the cases

  /// Gives the side its scenario and all of its jobs.
  std::function<app::Side(const Settings&)> cases;
};

/// `run`, and then one for each benchmark.
std::vector<Measuring> measurings();

std::vector<Command> measuring_commands();
Command ab_command();
std::vector<Command> device_commands();

/// Those that work on saved results and never load Vulkan themselves.
std::vector<Command> result_commands();

}  // namespace vkbench::cli
