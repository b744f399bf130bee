#include "measure/submission_runner.h"

#include <algorithm>
#include <numeric>

#include "measure/interrupt.h"

namespace vkbench::measure {
namespace {

constexpr double kLongestSubmission = 0.08;  // leaves a margin below 100 ms
constexpr double kBatchSeconds = 0.01;
constexpr std::uint64_t kMostBatchedDispatches = 4096;

}  // namespace

SubmissionRunner::SubmissionRunner(InstrumentedDevice& device, const Plan& plan, Timing timing, bool cold)
    : device_(device), operation_(plan.on_device().operation), repeats_(plan.repeats), cold_(cold) {
  if (timing == Timing::kTimestamps) {
    stopwatch_.emplace(device_);
  }
  if (!plan.on_device().before_operation.empty()) {
    preparation_.emplace(device_, device_.queue(),
                         [&](gpu::Commands& c) { c.run(plan.on_device().before_operation); });
  }
  slices_ = {operation_};
  // Twice if need be, since some drivers finish compiling a kernel when it first runs.
  for (int attempt = 0; operation_.size() > 1 && attempt < (slices_.size() > 1 ? 2 : 1); ++attempt) {
    slices_ = cut(time_each_dispatch());
  }
  for (const Slice slice : slices_) {
    submissions_.emplace_back(device_, device_.queue(), [&](gpu::Commands& commands) {
      stopwatch_ ? commands.run(slice, *stopwatch_) : commands.run(slice);
    });
  }
  if (timing == Timing::kBatched && submissions_.size() == 1 && !preparation_) {
    grow_batch();
  }
}

void SubmissionRunner::prepare() {
  if (preparation_) {
    device_.run(*preparation_);
  }
  if (cold_) {
    device_.evictor().evict();
  }
}

std::vector<double> SubmissionRunner::time_each_dispatch() {
  prepare();
  std::vector<double> times;
  for (const gpu::Dispatch& dispatch : operation_) {
    stop_if_interrupted();
    times.push_back(device_.run(
        gpu::Commands(device_, device_.queue(), [&](gpu::Commands& c) { c.run(Slice(&dispatch, 1)); })));
  }
  return times;
}

std::vector<SubmissionRunner::Slice> SubmissionRunner::cut(const std::vector<double>& times) const {
  std::vector<Slice> slices;
  double elapsed = 0;
  for (std::size_t first = 0, end = 1; end <= times.size(); ++end) {
    elapsed += times[end - 1];
    if (end == times.size() || elapsed + times[end] > kLongestSubmission) {
      slices.push_back(Slice(operation_).subspan(first, end - first));
      first = end;
      elapsed = 0;
    }
  }
  return slices;
}

std::vector<double> SubmissionRunner::time_dispatches() {
  if (!stopwatch_) {
    std::vector<double> times = time_each_dispatch();
    std::ranges::for_each(times, [&](double& time) { time /= repeats_; });
    return times;
  }
  prepare();
  std::vector<double> times;
  for (const Slice slice : slices_) {
    const gpu::Stopwatch laps(device_, static_cast<std::uint32_t>(slice.size()));
    const double wall =
        device_.run(gpu::Commands(device_, device_.queue(), [&](gpu::Commands& c) { c.run(slice, laps); }));
    const std::vector<std::uint64_t> ticks = laps.laps();
    checked_seconds(std::accumulate(ticks.begin(), ticks.end(), std::uint64_t{0}), wall);
    for (const std::uint64_t lap : ticks) {
      times.push_back(static_cast<double>(lap) * laps.seconds_per_tick() / repeats_);
    }
  }
  return times;
}

void SubmissionRunner::grow_batch() {
  // The quicker of two, so that neither compiling nor a busy host ends the search early.
  const auto too_short = [&] {
    const gpu::Commands& commands = batched_ ? *batched_ : submissions_.front();
    return device_.run(commands) < kBatchSeconds || device_.run(commands) < kBatchSeconds;
  };
  while (2 * batch_ * operation_.size() <= kMostBatchedDispatches && too_short()) {
    batch_ *= 2;
    batched_.emplace(device_, device_.queue(), [&](gpu::Commands& commands) {
      for (std::uint64_t i = 0; i < batch_; ++i) {
        commands.run(operation_);
      }
    });
  }
}

Sample SubmissionRunner::sample() {
  if (batched_) {
    const double seconds = device_.run(*batched_) / static_cast<double>(batch());
    return {seconds, seconds};
  }
  prepare();
  Sample total{};
  for (const gpu::Commands& commands : submissions_) {
    stop_if_interrupted();
    const double wall = device_.run(commands);
    total.seconds += stopwatch_ ? checked_seconds(stopwatch_->laps().front(), wall) : wall;
    total.wall += wall;
  }
  return {total.seconds / repeats_, total.wall / repeats_};
}

void SubmissionRunner::run_once() {
  prepare();
  for (const gpu::Commands& commands : submissions_) {
    device_.run(commands);
  }
}

double SubmissionRunner::checked_seconds(std::uint64_t ticks, double wall) {
  const double seconds = static_cast<double>(ticks) * stopwatch_->seconds_per_tick();
  if (ticks == 0 || seconds > 1.02 * wall + step() * repeats_) {
    throw BadTimestamp(disagreement(seconds, wall));
  }
  device_.clock().step = std::gcd(device_.clock().step, ticks);
  return seconds;
}

double SubmissionRunner::step() const {
  const double whole = stopwatch_ ? static_cast<double>(device_.clock().step) * stopwatch_->seconds_per_tick()
                                  : Runner::step();
  return whole / static_cast<double>(batch());
}

}  // namespace vkbench::measure
