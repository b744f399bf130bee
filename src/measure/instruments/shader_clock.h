#pragma once

#include <cstdint>
#include <optional>

#include "gpu/submission/commands.h"

namespace vkbench::measure {

/// Counts the ticks of the shaders' own clock between timestamps. On NVIDIA's GPUs a tick is a cycle, and the
/// rate can be several percent above both the rated clock and the one that the driver reports.
class ShaderClock {
 public:
  /// The device must have Feature::kSubgroupClock and sound timestamps.
  explicit ShaderClock(gpu::Device& device);

  /// Ticks a second; nothing if the reading was disturbed.
  std::optional<double> rate();

 private:
  struct Wait {
    double ticks = 0;
    double seconds = 0;
  };

  Wait wait(std::uint32_t ticks);

  gpu::Device& device_;
  gpu::Buffer output_;
  gpu::Stopwatch stopwatch_;
};

}  // namespace vkbench::measure
