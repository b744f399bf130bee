#include "measure/pacer.h"

#include <algorithm>

#include "measure/interrupt.h"

namespace vkbench::measure {
namespace {

constexpr double kShortestYardstick = 0.0002;
constexpr double kCheckInterval = 0.01;
constexpr double kLoadSeconds = 0.01;
constexpr double kLongestRecovery = 3;

}  // namespace

Pacer::Pacer(gpu::Device& device, const DeviceClock& clock)
    : busy_(device, clock.fault.empty()), timestamps_(clock.fault.empty()), patience_(kLongestRecovery) {
  // The wall clock needs a yardstick that dwarfs the cost of submitting it.
  const double shortest = timestamps_ ? kShortestYardstick : kLoadSeconds;
  while ((best_ = measure()) < shortest && groups_ < BusyKernel::kMostGroups / 64) {
    groups_ *= 2;
  }
}

double Pacer::measure() {
  const auto once = [&] {
    const BusyKernel::Times times = busy_.run(groups_);
    return timestamps_ && times.gpu > times.wall / 4 && times.gpu < times.wall ? times.gpu : times.wall;
  };
  return std::min(once(), once());
}

void Pacer::hold() {
  if (since_check_.seconds() < std::max(kCheckInterval, 20 * best_)) {
    return;
  }
  const double tolerance = timestamps_ ? 1.01 : 1.05;
  double seconds = measure();
  for (const WallClock clock; seconds > tolerance * best_;) {
    stop_if_interrupted();
    if (clock.seconds() > patience_) {
      // The device is hot or shared, and more load would only make that worse.
      best_ = seconds;
      patience_ /= 2;
      break;
    }
    busy_.run(groups_ * static_cast<std::uint64_t>(std::clamp(kLoadSeconds / seconds, 1.0, 64.0)));
    seconds = measure();
  }
  best_ = std::min(best_, seconds);
  since_check_ = {};
}

}  // namespace vkbench::measure
