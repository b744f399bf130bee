#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cases/job.h"
#include "measure/instruments/instrumented_device.h"

namespace vkbench::measure {

using cases::Job;

/// Where jobs run: the host, and perhaps a device, which is opened again after it has been lost.
class Target {
 public:
  /// Throws NoDevice if the device does not open.
  Target(std::optional<gpu::Adapter> adapter, gpu::DeviceOptions options);

  /// Null for a job on the host.
  InstrumentedDevice* device_for(const Job& job);

  Needs needs_of(const Job& job) const;

  /// Throws Unsupported unless the job fits, and in an A/B run its rival beside it.
  void require_room(const Job& job) const;

  /// Whether a job that is to run only if it fits does so.
  bool fits(const Job& job) const;

  /// Whether that much may be held for several cases at once. Only one that is alone may take all memory.
  bool can_share(const Needs& needs) const;

  /// After each group. A device that is `halted` is closed.
  void tidy(bool halted);

  /// Whether the driver has been left with work that may never end.
  bool abandoned() const { return abandoned_; }

 private:
  std::optional<gpu::Adapter> adapter_;
  gpu::DeviceOptions options_;
  std::uint64_t device_memory_ = 0;  // what was free at the start
  std::uint64_t host_memory_ = 0;
  std::unique_ptr<InstrumentedDevice> device_;
  bool abandoned_ = false;
};

}  // namespace vkbench::measure
