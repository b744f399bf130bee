#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/settings.h"

namespace vkbench::cli {

enum class ExitCode {
  kDone = 0,
  kRegression = 1,
  kUsage = 2,
  kBroken = 3,
  kNoDevice = 4,
  kUndecided = 5,
  kInterrupted = 130,
  kTerminated = 143,
};

/// A subcommand as plain data, so that only main.cpp has to compile the command-line parser.
struct Command {
  std::string name;
  std::string summary;
  std::string example;  // shown at the end of --help
  std::vector<Option> options;
  std::function<ExitCode(const Settings&)> run;
};

/// The lists one after another.
template <typename T = Option>
std::vector<T> joined(const std::vector<std::vector<T>>& lists) {
  std::vector<T> all;
  for (const std::vector<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

}  // namespace vkbench::cli
