#pragma once

#include <cstdint>
#include <string>

#include "gpu/device.h"

namespace vkbench::measure {

/// What is known of a device's timestamps.
struct DeviceClock {
  std::string fault;           // why they cannot be trusted; empty if they can
  std::uint64_t step = 0;      // the ticks by which the counter really advances: 32 on NVIDIA
  double submission_cost = 0;  // the host's seconds for an empty submission
};

/// The fault of timestamps that gave `gpu` seconds where the host saw `wall`.
std::string disagreement(double gpu, double wall);

/// Times a busy kernel by timestamps and by the wall clock, which must agree.
DeviceClock check_clock(gpu::Device& device);

}  // namespace vkbench::measure
