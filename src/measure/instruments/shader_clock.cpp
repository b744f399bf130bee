#include "measure/instruments/shader_clock.h"

namespace vkbench::measure {

ShaderClock::ShaderClock(gpu::Device& device)
    : device_(device), output_(device, sizeof(std::uint32_t), gpu::Memory::kReadback), stopwatch_(device) {}

ShaderClock::Wait ShaderClock::wait(std::uint32_t ticks) {
  const gpu::Operation operation{
      {.kernel = {"common/cycles"}, .groups = 1, .constants = ticks, .buffers = {&output_}}};
  device_.run([&](gpu::Commands& commands) { commands.run(operation, stopwatch_); });
  Wait found{.seconds = static_cast<double>(stopwatch_.laps().front()) * stopwatch_.seconds_per_tick()};
  output_.read<std::uint32_t>(
      1, [&](std::uint64_t /*first*/, std::span<const std::uint32_t> passed) { found.ticks = passed[0]; });
  return found;
}

std::optional<double> ShaderClock::rate() {
  // The difference leaves out the cost of a launch, which is higher the first time.
  wait(1);
  const Wait brief = wait(1);
  const Wait whole = wait(800'000);
  if (whole.ticks <= brief.ticks || whole.seconds <= 2 * brief.seconds) {
    return std::nullopt;
  }
  return (whole.ticks - brief.ticks) / (whole.seconds - brief.seconds);
}

}  // namespace vkbench::measure
