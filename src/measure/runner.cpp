#include "measure/runner.h"

#include "measure/launch_runner.h"
#include "measure/submission_runner.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

class HostRunner final : public Runner {
 public:
  HostRunner(const HostCall& work, bool cold) : work_(work), cold_(cold) {}

  Sample sample() override {
    if (work_.before_call) {
      work_.before_call();
    }
    if (cold_) {
      evict_host_caches();
    }
    const WallClock clock;
    work_.call();
    const double seconds = std::max(clock.seconds(), step());
    return {seconds, seconds};
  }

 private:
  const HostCall& work_;
  bool cold_;
};

SubmissionRunner::Timing timing_of(InstrumentedDevice& device, const Job& job) {
  using Timing = SubmissionRunner::Timing;
  if (job.method.timer != cases::Timer::kWall && device.clock().fault.empty()) {
    return Timing::kTimestamps;
  }
  if (job.method.timer == cases::Timer::kGpu) {
    throw Unsupported(device.clock().fault + "; leave out --timer gpu to use the wall clock");
  }
  // Only the first operation of a batch would find the caches cold.
  return job.what.cold ? Timing::kAwaited : Timing::kBatched;
}

}  // namespace

std::unique_ptr<Runner> make_runner(InstrumentedDevice* device, const Job& job, const Plan& plan) {
  if (const auto* work = std::get_if<HostCall>(&plan.action)) {
    return std::make_unique<HostRunner>(*work, job.what.cold);
  }
  if (const auto* launches = std::get_if<Launches>(&plan.action)) {
    return std::make_unique<LaunchRunner>(*device, *launches, job.what.cold);
  }
  return std::make_unique<SubmissionRunner>(*device, plan, timing_of(*device, job), job.what.cold);
}

}  // namespace vkbench::measure
