#include "measure/instruments/clock_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "measure/instruments/busy_kernel.h"
#include "results/statistics.h"

namespace vkbench::measure {
namespace {

constexpr double kShortestRun = 0.003;
constexpr double kLongestRun = 0.04;
constexpr int kAttempts = 10;

}  // namespace

std::string disagreement(double gpu, double wall) {
  return fmt::format("timestamps gave {:.3g} ms for a run that took {:.3g} ms", gpu * 1e3, wall * 1e3);
}

DeviceClock check_clock(gpu::Device& device) {
  if (const auto reason = gpu::lacks_timestamps(device.adapter())) {
    return {.fault = *reason};
  }
  DeviceClock clock;
  BusyKernel busy(device, true);
  const auto run = [&](std::uint64_t groups) {
    const BusyKernel::Times times = busy.run(groups);
    clock.step = std::gcd(clock.step, times.ticks);
    return times;
  };

  std::vector<double> costs(7);
  std::ranges::generate(costs, [&] { return run(1).wall; });
  clock.submission_cost = results::median(costs);

  // A busy host wakes late, so one run that agrees is enough, and each further try is longer.
  BusyKernel::Times times{};
  int attempts = 0;
  for (std::uint64_t groups = 4; attempts < kAttempts;) {
    times = run(groups);
    const bool long_enough =
        times.wall >= std::min(kLongestRun, std::max(kShortestRun, 20 * clock.submission_cost));
    if (long_enough || groups == BusyKernel::kMostGroups) {
      if (times.gpu >= 0.9 * (times.wall - clock.submission_cost) && times.gpu <= 1.02 * times.wall) {
        return clock;
      }
      ++attempts;
    }
    if (times.wall < kLongestRun && groups < BusyKernel::kMostGroups) {
      groups *= 2;
    }
  }
  clock.fault = disagreement(times.gpu, times.wall);
  return clock;
}

}  // namespace vkbench::measure
