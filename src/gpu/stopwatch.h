#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpu/device.h"

namespace vkbench::gpu {

/// Why the device's main queue cannot write timestamps, if it cannot.
std::optional<std::string> lacks_timestamps(const Adapter& adapter);

/// The ticks from `start` to `end` on a counter that wraps after `valid_bits`.
std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits);

/// A pair of timestamps on the main queue, written by Commands::run.
class Stopwatch {
 public:
  explicit Stopwatch(Device& device);

  VkQueryPool pool() const { return pool_.get(); }
  double seconds_per_tick() const { return device_.adapter().limits().timestampPeriod * 1e-9; }

  /// The interval of the last awaited submission, or 0 if the driver does not have both timestamps.
  std::uint64_t ticks() const;

 private:
  Device& device_;
  Handle<VkQueryPool> pool_;
};

}  // namespace vkbench::gpu
