#pragma once

#include <cstdint>
#include <functional>

#include "measure/instruments/busy_kernel.h"
#include "support/clock.h"

namespace vkbench::measure {

/// Holds a GPU at its full clock. Governors slow a device that is mostly idle, as it is while kernels compile
/// and between short samples: an H100 falls to a fifth of its speed. A case cannot notice that by itself,
/// since its rate is as level at one clock as at another, so a fixed piece of work serves as the reference
/// load.
class ClockHolder {
 public:
  /// Runs the busy kernel with that many workgroups.
  using Load = std::function<BusyKernel::Times(std::uint64_t groups)>;

  ClockHolder(Load load, bool timestamps);

  /// Calls recover(), but not so often that it would take much of the time.
  void hold();

  /// If the reference load has become slower than it has been, loads the device until it recovers, or for a
  /// while.
  void recover();

  /// The speed at the last check, as a share of the best so far.
  double speed() const { return fastest_ / latest_; }

 private:
  static constexpr double kLongestRecovery = 3;
  static constexpr double kLastStepOfRecovery = 0.5;

  double measure();
  double tolerance() const { return timestamps_ ? 1.025 : 1.05; }

  Load load_;
  bool timestamps_;
  std::uint64_t groups_ = 4;
  double best_ = 0;  // the time to get back to
  double fastest_ = 0;
  double latest_ = 0;
  // Seconds of load without a gain before a lower speed is accepted. Boost clocks come and go by a few
  // percent whatever the load, and giving up on those must not use up the patience for a clock that has
  // collapsed.
  double patience_with_dips_ = kLastStepOfRecovery;
  double patience_with_collapses_ = kLongestRecovery;
  WallClock since_check_;
};

}  // namespace vkbench::measure
