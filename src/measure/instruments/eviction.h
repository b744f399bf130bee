#pragma once

#include <cstdint>

#include "gpu/submission/commands.h"

namespace vkbench::measure {

/// Vulkan does not tell the size of the caches. This is twice the largest in a GPU.
inline constexpr std::uint64_t kBallastBytes = 256U << 20U;

/// Empties a device's caches by reading a large buffer of incompressible data.
class DeviceEvictor {
 public:
  explicit DeviceEvictor(gpu::Device& device);
  void evict() { device_.run(commands_); }

 private:
  gpu::Device& device_;
  gpu::Buffer ballast_;
  gpu::Buffer sink_;
  gpu::Commands commands_;
};

/// The same for the host.
void evict_host_caches();

}  // namespace vkbench::measure
