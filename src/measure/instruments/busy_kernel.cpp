#include "measure/instruments/busy_kernel.h"

namespace vkbench::measure {

BusyKernel::BusyKernel(gpu::Device& device, bool timestamps)
    : device_(device), sink_(device, sizeof(std::uint32_t)) {
  if (timestamps) {
    stopwatch_.emplace(device);
  }
}

BusyKernel::Times BusyKernel::run(std::uint64_t groups) {
  constexpr std::uint32_t kSteps = 1024;
  const gpu::Operation busy{
      {.kernel = {"common/busy", 64}, .groups = groups, .constants = kSteps, .buffers = {&sink_}}};
  const double wall = device_.run(gpu::Commands(device_, device_.queue(), [&](gpu::Commands& commands) {
    stopwatch_ ? commands.run(busy, *stopwatch_) : commands.run(busy);
  }));
  const std::uint64_t ticks = stopwatch_ ? stopwatch_->laps().front() : 0;
  return {.ticks = ticks,
          .gpu = stopwatch_ ? static_cast<double>(ticks) * stopwatch_->seconds_per_tick() : 0,
          .wall = wall};
}

}  // namespace vkbench::measure
