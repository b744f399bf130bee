#pragma once

#include <optional>

#include "cases/job.h"
#include "gpu/device.h"
#include "measure/instruments/clock_check.h"
#include "measure/instruments/clock_holder.h"
#include "measure/instruments/eviction.h"
#include "measure/instruments/shader_clock.h"

namespace vkbench::measure {

/// A device, with the instruments that its cases share. Each is set up when first used.
class InstrumentedDevice : public gpu::Device {
 public:
  using Device::Device;

  DeviceClock& clock() { return clock_ ? *clock_ : clock_.emplace(check_clock(*this)); }
  DeviceEvictor& evictor() { return evictor_ ? *evictor_ : evictor_.emplace(*this); }

  /// Only for a device with sound timestamps. Nothing if it has no shader clock.
  std::optional<double> shader_clock_rate() {
    if (!shader_clock_ && adapter().has(gpu::Feature::kSubgroupClock)) {
      shader_clock_.emplace(*this);
    }
    return shader_clock_ ? shader_clock_->rate() : std::nullopt;
  }

  /// The core that launches are timed from, once it has been chosen.
  std::optional<int>& launch_core() { return launch_core_; }

  /// To be called before anything is timed. Returns ClockHolder::speed(). A software device has no clock to
  /// hold, and a run that only checks the output need not wait for one.
  double hold_speed(const cases::Method& method) {
    if (adapter().is_software() || method.only_checks_output()) {
      return 1;
    }
    if (!clock_holder_) {
      const bool timestamps = clock().fault.empty();
      busy_.emplace(*this, timestamps);
      clock_holder_.emplace([this](std::uint64_t groups) { return busy_->run(groups); }, timestamps);
    }
    clock_holder_->hold();
    return clock_holder_->speed();
  }

 private:
  std::optional<DeviceClock> clock_;
  std::optional<DeviceEvictor> evictor_;
  std::optional<ShaderClock> shader_clock_;
  std::optional<BusyKernel> busy_;
  std::optional<ClockHolder> clock_holder_;
  std::optional<int> launch_core_;
};

}  // namespace vkbench::measure
