#include "measure/measurement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/jobs.h"
#include "gpu/submission/audit.h"
#include "measure/instruments/host.h"
#include "measure/interrupt.h"
#include "measure/row_details.h"
#include "measure/tuner.h"
#include "results/statistics.h"
#include "support/arithmetic.h"

namespace vkbench::measure {
namespace {

constexpr double kPrecision = 0.005;
constexpr double kDefaultMaxTime = 0.5;

constexpr double kRoundSeconds = 0.002;
constexpr double kMostSamplesInRound = 15;
constexpr std::size_t kRoundsOfFixedRuns = 10;

// Rounds to a second of --max-time. Where that many have not pinned the median down, more will not.
constexpr double kRoundsPerSecond = 120;

constexpr double kFullSpeed = 0.85;
constexpr std::size_t kClockReadings = 6;

constexpr double kWarmupStretch = 0.002;
constexpr double kLevel = 0.01;  // a stretch that gains less than this on the last ends the warm-up

}  // namespace

results::Row blank_row(const Job& job) {
  const Case& c = job.what;
  return {.id = job.id,
          .former_id = cases::former_id_of(c),
          .benchmark = c.benchmark->name,
          .variant = c.variant->name,
          .type = std::string(c.type.name),
          .n = c.n,
          .params = c.params,
          .revision = c.benchmark->revision,
          .seed = c.seed,
          .metric = c.metric()};
}

Measurement::Measurement(InstrumentedDevice* device, Job job)
    : device_(device),
      job_(std::move(job)),
      is_arithmetic_(job_.what.metric().ceiling == results::Metric::Ceiling::kArithmetic),
      workload_(job_.what.variant->create(device, job_.what)),
      plan_(workload_->plan(tune(device, job_, *workload_))),
      runner_(make_runner(device, job_, plan_)) {
  warm_up();
}

void Measurement::warm_up() {
  const WallClock total;
  std::uint64_t samples = 0;
  const auto sample = [&] {
    stop_if_interrupted();
    const WallClock clock;
    const double seconds = runner_->sample().seconds;
    sample_cost_ = samples++ == 0 ? clock.seconds() : std::min(sample_cost_, clock.seconds());
    return seconds;
  };
  if (job_.method.warmup) {
    while (samples * runner_->batch() < *job_.method.warmup) {
      sample();
    }
    return;
  }
  double previous = HUGE_VAL;
  do {
    std::vector<double> stretch;
    for (const WallClock clock; stretch.empty() || clock.seconds() < kWarmupStretch;) {
      stretch.push_back(sample());
    }
    const double latest = results::median(stretch);
    if (previous * (1 - kLevel) < latest) {
      return;
    }
    previous = latest;
  } while (total.seconds() < time_limit() / 2);
}

double Measurement::time_limit() const { return job_.method.max_time.value_or(kDefaultMaxTime); }

double Measurement::expected_seconds() const {
  const double sampling =
      job_.method.runs ? static_cast<double>(*job_.method.runs) * sample_cost_ : time_limit();
  // A sustained load ends its group, so that it heats the device for no other case.
  return job_.method.sustain ? HUGE_VAL : sampling;
}

bool Measurement::wants_round() const {
  const cases::Method& method = job_.method;
  if (job_.stands_in) {
    return false;
  }
  if (method.runs) {
    return walls_.size() < *method.runs && spent_ < method.max_time.value_or(HUGE_VAL);
  }
  if (rounds_.size() < results::kRoundsForInterval) {
    // Unless told otherwise, go on for a while to get an interval at all.
    return spent_ < method.max_time.value_or(4 * kDefaultMaxTime);
  }
  const results::Seconds seconds = results::summarize(rounds_, runner_->step());
  const double reach =
      std::max(seconds.median - seconds.interval->low, seconds.interval->high - seconds.median);
  const bool known = reach <= std::max(kPrecision * seconds.median, 1.001 * runner_->step());
  return !known && spent_ < time_limit() &&
         static_cast<double>(rounds_.size()) < kRoundsPerSecond * time_limit();
}

std::size_t Measurement::samples_for_round() const {
  if (const auto runs = job_.method.runs) {
    const std::uint64_t even = divide_up(*runs - walls_.size(), kRoundsOfFixedRuns - rounds_.size());
    return static_cast<std::size_t>(even);
  }
  const double fitting = sample_cost_ > 0 ? kRoundSeconds / sample_cost_ : 1;
  return static_cast<std::size_t>(std::clamp(fitting, 1.0, kMostSamplesInRound));
}

void Measurement::take_round() {
  if (device_ != nullptr) {
    speeds_.push_back(device_->hold_speed(job_.method));
  }
  const WallClock clock;
  // The other cases of the group have had the caches since the last round.
  if (!job_.what.cold && job_.method.warmup != 0 && sample_cost_ < kRoundSeconds) {
    runner_->sample();
  }
  std::vector<double> round;
  for (std::size_t left = samples_for_round(); left > 0; --left) {
    stop_if_interrupted();
    const Sample sample = runner_->sample();
    round.push_back(sample.seconds);
    walls_.push_back(sample.wall);
    if (spent_ + clock.seconds() >= job_.method.max_time.value_or(HUGE_VAL)) {
      break;
    }
  }
  sample_cost_ = sample_cost_ > 0 ? sample_cost_ : clock.seconds();
  rounds_.push_back(std::move(round));
  spent_ += clock.seconds();
  if (is_arithmetic_ && runner_->uses_timestamps() && clocks_.size() < kClockReadings) {
    if (const auto rate = device_->shader_clock_rate()) {
      clocks_.push_back(*rate);
    }
  }
}

/// A single sample can only be caught being too long. Many together show timestamps that are far too short.
void Measurement::check_against_wall(double seconds) const {
  constexpr std::size_t kEnoughSamples = 6;
  constexpr double kWakeUp = 0.005;
  const double quickest = *std::ranges::min_element(walls_);
  if (runner_->uses_timestamps() && walls_.size() >= kEnoughSamples &&
      quickest > 2 * seconds + 4 * device_->clock().submission_cost + kWakeUp) {
    throw BadTimestamp(disagreement(seconds, quickest));
  }
}

std::optional<std::string> Measurement::check_output() {
  const auto audit = [&] {
    const auto* work = std::get_if<DeviceWork>(&plan_.action);
    gpu::Operation all = work != nullptr ? work->before_operation : gpu::Operation{};
    std::ranges::copy(plan_.dispatches(), std::back_inserter(all));
    return job_.on_device() ? gpu::audit(*device_, all) : gpu::Audit{};
  };
  const gpu::Audit found = audit();
  if (found.fault) {
    return found.fault;
  }
  workload_->reset(plan_);
  runner_->run_once();
  auto mismatch = workload_->verify(plan_);
  if (!found.overread) {
    return mismatch;
  }
  if (mismatch || !workload_->checks_output()) {
    return found.overread;
  }
  // The values were unused, as a prefetch's are, if the output is still right when they are the guard's.
  workload_->reset(plan_);
  audit();
  return workload_->verify(plan_) ? found.overread : std::nullopt;
}

results::Row Measurement::finish(const ShaderOptions& options, bool may_dump) {
  results::Row row = blank_row(job_);
  const results::Seconds seconds = results::summarize(rounds_, runner_->step());
  check_against_wall(seconds.median);
  row.timer = runner_->uses_timestamps() ? "gpu" : "wall";
  row.batch = runner_->batch();
  row.work = plan_.work;
  row.working_set = plan_.working_set;
  row.tuning = plan_.tuning;
  row.details = plan_.details;
  row.fallbacks = plan_.fallbacks;
  if (job_.protocol() == Protocol::kDeviceTime && job_.method.timer == cases::Timer::kBest &&
      row.timer == "wall") {
    row.fallbacks.push_back("wall clock: " + device_->clock().fault);
  }
  if (const double speed = speeds_.empty() ? 1 : results::median(speeds_); speed < kFullSpeed) {
    row.fallbacks.push_back(fmt::format("the device ran at {:.0f}% of its earlier speed", 100 * speed));
  }
  if (!clocks_.empty()) {
    row.details[results::kShaderClock] = std::int64_t{std::llround(results::median(clocks_) / 1e6)};
  }
  if (const auto degrees = temperature()) {
    row.details["temperature"] = *degrees;
  }
  if (device_ != nullptr) {
    describe_kernels(*device_, plan_.dispatches(), options, row);
  }
  if (job_.method.phases && job_.protocol() == Protocol::kDeviceTime) {
    row.phases = time_phases(*device_, job_.method, *runner_, plan_.dispatches());
  }
  const auto sustained = job_.method.sustain ? sustain(*runner_, plan_.work, *job_.method.sustain)
                                             : std::vector<results::Moment>{};

  const bool dumps = may_dump && job_.dump;
  const auto mismatch = job_.method.verify ? check_output() : std::nullopt;
  if (dumps && !job_.method.verify) {
    workload_->reset(plan_);
    runner_->run_once();
  }
  if (dumps) {
    workload_->dump(plan_, *job_.dump);
  }
  row.details.merge(workload_->findings(plan_));
  if (mismatch) {
    row.status = results::Status::kWrong;
    row.reason = *mismatch;
    return row;
  }
  if (job_.method.verify && !scales_with_iterations(device_, job_, plan_, seconds.median)) {
    row.status = results::Status::kWrong;
    row.reason = "half the iterations took about as long as all of them, so the loop has been folded";
    return row;
  }
  row.verified = job_.method.verify && workload_->checks_output();
  row.seconds = seconds;
  row.wall_seconds = results::median(walls_);
  row.timer_step = runner_->step();
  row.drift = results::drift(rounds_, row.timer_step);
  row.samples = rounds_;
  row.sustained = sustained;
  return row;
}

}  // namespace vkbench::measure
