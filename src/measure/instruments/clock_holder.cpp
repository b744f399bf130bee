#include "measure/instruments/clock_holder.h"

#include <algorithm>

#include "measure/interrupt.h"

namespace vkbench::measure {
namespace {

constexpr double kShortestReference = 0.0007;
constexpr double kCheckInterval = 0.01;
constexpr double kLoadSeconds = 0.01;
constexpr double kCollapse = 1.1;  // times the reference load's best

}  // namespace

ClockHolder::ClockHolder(Load load, bool timestamps) : load_(std::move(load)), timestamps_(timestamps) {
  // The wall clock needs a reference load that dwarfs the cost of submitting it.
  const double shortest = timestamps_ ? kShortestReference : kLoadSeconds;
  while ((best_ = measure()) < shortest && groups_ < BusyKernel::kMostGroups / 64) {
    groups_ *= 2;
  }
  fastest_ = best_;
}

double ClockHolder::measure() {
  const auto once = [&] {
    const BusyKernel::Times times = load_(groups_);
    return timestamps_ && times.gpu > times.wall / 4 && times.gpu < times.wall ? times.gpu : times.wall;
  };
  latest_ = once();
  if (latest_ > tolerance() * best_ || latest_ * kCollapse < best_) {
    latest_ = std::min(latest_, once());
  }
  fastest_ = std::min(fastest_, latest_);
  return latest_;
}

void ClockHolder::hold() {
  if (since_check_.seconds() >= std::max(kCheckInterval, 20 * best_)) {
    recover();
    since_check_ = {};
  }
}

void ClockHolder::recover() {
  double seconds = measure();
  const bool collapsed = seconds > kCollapse * best_;
  if (collapsed) {
    patience_with_dips_ = kLastStepOfRecovery;
  }
  for (double waited = 0, quickest = seconds; seconds > tolerance() * best_;) {
    stop_if_interrupted();
    double& patience = seconds > kCollapse * best_ ? patience_with_collapses_ : patience_with_dips_;
    if (waited + kLoadSeconds > patience) {
      // The device is hot or shared, and more load would only make that worse.
      best_ = seconds;
      patience /= 2;
      return;
    }
    waited += load_(groups_ * static_cast<std::uint64_t>(std::clamp(kLoadSeconds / seconds, 1.0, 64.0))).wall;
    seconds = measure();
    if (seconds * tolerance() < quickest) {
      quickest = seconds;
      waited = 0;
    }
  }
  // A small gain is a boost or luck: on an H100 the reference load is now and then 5% quicker at the same
  // clock.
  best_ = seconds * kCollapse < best_ || collapsed ? std::min(best_, seconds) : best_;
  if (collapsed) {
    patience_with_collapses_ = kLongestRecovery;  // load has helped, so it was idleness and not heat
  }
}

}  // namespace vkbench::measure
