#pragma once

#include <cstdint>

#include "measure/busy_kernel.h"
#include "measure/clock_check.h"
#include "support/clock.h"

namespace vkbench::measure {

/// Holds a GPU at its full clock. Governors slow a device that is mostly idle, as it is while kernels compile
/// and between short samples: an H100 falls to a fifth of its speed. A case cannot notice that by itself,
/// since its rate is as level at one clock as at another, so a fixed piece of work serves as the yardstick.
class Pacer {
 public:
  Pacer(gpu::Device& device, const DeviceClock& clock);

  /// If the yardstick has become slower than it has been, loads the device until it recovers, or for a while.
  void hold();

 private:
  double measure();

  BusyKernel busy_;
  bool timestamps_;
  std::uint64_t groups_ = 4;
  double best_ = 0;
  double patience_;
  WallClock since_check_;
};

}  // namespace vkbench::measure
