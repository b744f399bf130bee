#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/exit_code.h"

namespace vkbench::app {

struct BaselineOptions {
  bool update = false;  // otherwise there must be no baseline yet
  bool retune = false;
  std::uint64_t processes = 1;
  std::filesystem::path folder;
  std::vector<std::string> run_arguments;  // for `vkbench run`
};

/// Creates or updates the device's baseline, from runs that each have a process of their own.
ExitCode write_baseline(const BaselineOptions& options);

}  // namespace vkbench::app
