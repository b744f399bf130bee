#pragma once

#include <optional>

#include "gpu/device.h"
#include "measure/clock_check.h"
#include "measure/eviction.h"
#include "measure/pacer.h"
#include "measure/shader_clock.h"

namespace vkbench::measure {

/// A device, with the instruments that its cases share. Each is set up when first used.
class Bench {
 public:
  Bench(const gpu::Adapter& adapter, const gpu::DeviceOptions& options) : device_(adapter, options) {}

  gpu::Device& device() { return device_; }
  DeviceClock& clock() { return clock_ ? *clock_ : clock_.emplace(check_clock(device_)); }
  DeviceEvictor& evictor() { return evictor_ ? *evictor_ : evictor_.emplace(device_); }

  /// Only for a device with sound timestamps. Nothing if it has no shader clock.
  std::optional<double> shader_clock_rate() {
    if (!shader_clock_ && device_.adapter().has(gpu::Feature::kSubgroupClock)) {
      shader_clock_.emplace(device_);
    }
    return shader_clock_ ? shader_clock_->rate() : std::nullopt;
  }

  /// The core that launches are timed from, once it has been chosen.
  std::optional<int>& launch_core() { return launch_core_; }

  /// To be called before anything is timed. Returns Pacer::speed(). A software device has no clock of its own
  /// to hold.
  double hold_speed() {
    if (device_.adapter().is_software()) {
      return 1;
    }
    if (!pacer_) {
      const bool timestamps = clock().fault.empty();
      busy_.emplace(device_, timestamps);
      pacer_.emplace([this](std::uint64_t groups) { return busy_->run(groups); }, timestamps);
    }
    pacer_->hold();
    return pacer_->speed();
  }

 private:
  gpu::Device device_;
  std::optional<DeviceClock> clock_;
  std::optional<DeviceEvictor> evictor_;
  std::optional<ShaderClock> shader_clock_;
  std::optional<BusyKernel> busy_;
  std::optional<Pacer> pacer_;
  std::optional<int> launch_core_;
};

}  // namespace vkbench::measure
