#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "measure/bench.h"
#include "measure/job.h"

namespace vkbench::measure {

/// Where jobs run: the host, and perhaps a device, which is opened again after it has been lost.
class Site {
 public:
  /// Throws NoDevice if the device does not open.
  Site(std::optional<gpu::Adapter> adapter, gpu::DeviceOptions options);

  /// Null for a job on the host.
  Bench* bench_for(const Job& job);

  benchmarks::Needs needs_of(const Job& job) const;

  /// Throws Unsupported unless the job fits, and in an A/B run its rival beside it.
  void require_room(const Job& job) const;

  /// Whether a job that is to run only if it fits does so.
  bool fits(const Job& job) const;

  /// Whether that much may be held for several cases at once. Only one that is alone may take all memory.
  bool can_share(const benchmarks::Needs& needs) const;

  /// After each window. A device that is `halted` is closed.
  void tidy(bool halted);

  /// Whether the driver has been left with work that may never end.
  bool abandoned() const { return abandoned_; }

 private:
  std::optional<gpu::Adapter> adapter_;
  gpu::DeviceOptions options_;
  std::uint64_t device_memory_ = 0;  // what was free at the start
  std::uint64_t host_memory_ = 0;
  std::unique_ptr<Bench> bench_;
  bool abandoned_ = false;
};

}  // namespace vkbench::measure
