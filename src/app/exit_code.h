#pragma once

namespace vkbench::app {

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

}  // namespace vkbench::app
