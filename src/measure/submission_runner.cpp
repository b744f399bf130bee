#include "measure/submission_runner.h"

#include <numeric>
#include <set>

#include "measure/interrupt.h"

namespace vkbench::measure {
namespace {

constexpr double kLongestSubmission = 0.08;  // leaves a margin below 100 ms
constexpr double kBatchSeconds = 0.01;
constexpr std::uint64_t kMostBatchedDispatches = 4096;

}  // namespace

SubmissionRunner::SubmissionRunner(Bench& bench, const gpu::Operation& operation, Timing timing, bool cold)
    : bench_(bench), device_(bench.device()), cold_(cold) {
  if (timing == Timing::kTimestamps) {
    stopwatch_.emplace(device_);
  }
  for (const Slice slice : cut(operation)) {
    submissions_.emplace_back(device_, device_.queue(), [&](gpu::Commands& commands) {
      stopwatch_ ? commands.run(slice, *stopwatch_) : commands.run(slice);
    });
  }
  if (timing == Timing::kBatched && submissions_.size() == 1) {
    grow_batch(operation);
  }
}

std::vector<SubmissionRunner::Slice> SubmissionRunner::cut(const gpu::Operation& operation) {
  std::vector<Slice> slices{operation};
  if (operation.size() == 1) {
    return slices;
  }
  std::set<gpu::Kernel> seen;
  double elapsed = 0;
  for (const gpu::Dispatch& dispatch : operation) {
    stop_if_interrupted();
    const gpu::Commands alone(device_, device_.queue(),
                              [&](gpu::Commands& c) { c.run(Slice(&dispatch, 1)); });
    double seconds = device_.run(alone);
    // Some drivers finish compiling a kernel when it first runs.
    if (seen.insert(dispatch.kernel).second && seconds > kBatchSeconds) {
      seconds = device_.run(alone);
    }
    if (elapsed > 0 && elapsed + seconds > kLongestSubmission) {
      const Slice rest = slices.back();
      const auto fitting = static_cast<std::size_t>(&dispatch - rest.data());
      slices.back() = rest.first(fitting);
      slices.push_back(rest.subspan(fitting));
      elapsed = 0;
    }
    elapsed += seconds;
  }
  return slices;
}

void SubmissionRunner::grow_batch(const gpu::Operation& operation) {
  // The quicker of two, so that neither compiling nor a busy host ends the search early.
  const auto too_short = [&] {
    const gpu::Commands& commands = batched_ ? *batched_ : submissions_.front();
    return device_.run(commands) < kBatchSeconds || device_.run(commands) < kBatchSeconds;
  };
  while (2 * batch_ * operation.size() <= kMostBatchedDispatches && too_short()) {
    batch_ *= 2;
    batched_.emplace(device_, device_.queue(), [&](gpu::Commands& commands) {
      for (std::uint64_t i = 0; i < batch_; ++i) {
        commands.run(operation);
      }
    });
  }
}

Sample SubmissionRunner::sample() {
  if (batched_) {
    const double seconds = device_.run(*batched_) / static_cast<double>(batch_);
    return {seconds, seconds};
  }
  if (cold_) {
    bench_.evictor().evict();
  }
  Sample total{};
  for (const gpu::Commands& commands : submissions_) {
    stop_if_interrupted();
    const double wall = device_.run(commands);
    total.seconds += stopwatch_ ? read_stopwatch(wall) : wall;
    total.wall += wall;
  }
  return total;
}

void SubmissionRunner::run_once() {
  for (const gpu::Commands& commands : submissions_) {
    device_.run(commands);
  }
}

double SubmissionRunner::read_stopwatch(double wall) {
  const std::uint64_t ticks = stopwatch_->ticks();
  const double seconds = static_cast<double>(ticks) * stopwatch_->seconds_per_tick();
  if (ticks == 0 || seconds > 1.02 * wall + step()) {
    throw BadTimestamp(disagreement(seconds, wall));
  }
  bench_.clock().step = std::gcd(bench_.clock().step, ticks);
  return seconds;
}

double SubmissionRunner::step() const {
  return stopwatch_ ? static_cast<double>(bench_.clock().step) * stopwatch_->seconds_per_tick()
                    : Runner::step() / static_cast<double>(batch_);
}

}  // namespace vkbench::measure
