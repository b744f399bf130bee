#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.h"

namespace vkbench::gpu {

/// Why the device's main queue cannot write timestamps, if it cannot.
std::optional<std::string> lacks_timestamps(const Adapter& adapter);

/// The ticks from `start` to `end` on a counter that wraps after `valid_bits`.
std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits);

/// Timestamps on the main queue, written by Commands::run: one at the start, and one after each lap.
class Stopwatch {
 public:
  /// One lap for all dispatches, or one for each.
  explicit Stopwatch(Device& device, std::uint32_t laps = 1);

  VkQueryPool pool() const { return pool_.get(); }
  std::uint32_t lap_count() const { return lap_count_; }
  double seconds_per_tick() const { return device_.adapter().limits().timestampPeriod * 1e-9; }

  /// The ticks of each lap of the last awaited submission; 0 where the driver lacks a timestamp.
  std::vector<std::uint64_t> laps() const;

 private:
  Device& device_;
  std::uint32_t lap_count_;
  Handle<VkQueryPool> pool_;
};

}  // namespace vkbench::gpu
