#include "measure/runner.h"

#include "measure/launch_runner.h"
#include "measure/submission_runner.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

class HostRunner final : public Runner {
 public:
  HostRunner(const Plan& plan, bool cold) : plan_(plan), cold_(cold) {}

  Sample sample() override {
    if (plan_.before_call) {
      plan_.before_call();
    }
    if (cold_) {
      evict_host_caches();
    }
    const WallClock clock;
    plan_.call();
    const double seconds = std::max(clock.seconds(), step());
    return {seconds, seconds};
  }

 private:
  const Plan& plan_;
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
  switch (job.protocol()) {
    case Protocol::kHost:
      return std::make_unique<HostRunner>(plan, job.what.cold);
    case Protocol::kLaunches:
      return std::make_unique<LaunchRunner>(*device, plan, job.what);
    default:
      return std::make_unique<SubmissionRunner>(*device, plan, timing_of(*device, job), job.what.cold);
  }
}

}  // namespace vkbench::measure
