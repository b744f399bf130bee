#include "measure/runner.h"

#include "measure/launch_runner.h"
#include "measure/submission_runner.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

class HostRunner final : public Runner {
 public:
  HostRunner(const benchmarks::Plan& plan, bool cold) : plan_(plan), cold_(cold) {}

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
  const benchmarks::Plan& plan_;
  bool cold_;
};

SubmissionRunner::Timing timing_of(Bench& bench, const Job& job) {
  using Timing = SubmissionRunner::Timing;
  if (job.method.timer != Timer::kWall && bench.clock().fault.empty()) {
    return Timing::kTimestamps;
  }
  if (job.method.timer == Timer::kGpu) {
    throw Unsupported(bench.clock().fault + "; leave out --timer gpu to use the wall clock");
  }
  // Only the first operation of a batch would find the caches cold.
  return job.what.cold ? Timing::kAwaited : Timing::kBatched;
}

}  // namespace

std::unique_ptr<Runner> make_runner(Bench* bench, const Job& job, const benchmarks::Plan& plan) {
  switch (job.protocol()) {
    case benchmarks::Protocol::kHost:
      return std::make_unique<HostRunner>(plan, job.what.cold);
    case benchmarks::Protocol::kLaunches:
      return std::make_unique<LaunchRunner>(*bench, plan, job.what);
    default:
      return std::make_unique<SubmissionRunner>(*bench, plan, timing_of(*bench, job), job.what.cold);
  }
}

}  // namespace vkbench::measure
