#pragma once

#include <cstdint>
#include <optional>

#include "gpu/submission/commands.h"

namespace vkbench::measure {

/// Arithmetic that takes a time in proportion to its workgroups, and touches no memory.
class BusyKernel {
 public:
  static constexpr std::uint64_t kMostGroups = 1U << 26U;

  struct Times {
    std::uint64_t ticks;  // 0 without timestamps
    double gpu;
    double wall;
  };

  BusyKernel(gpu::Device& device, bool timestamps);

  Times run(std::uint64_t groups);

 private:
  gpu::Device& device_;
  gpu::Buffer sink_;
  std::optional<gpu::Stopwatch> stopwatch_;
};

}  // namespace vkbench::measure
