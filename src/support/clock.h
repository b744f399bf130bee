#pragma once

#include <chrono>

namespace vkbench {

/// The wall-clock time since its construction.
class WallClock {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// The clock's nominal resolution.
  static constexpr double step() { return std::chrono::duration<double>(Clock::duration(1)).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace vkbench
