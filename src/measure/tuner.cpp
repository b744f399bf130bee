#include "measure/tuner.h"

#include <algorithm>
#include <exception>
#include <list>

#include "measure/interrupt.h"
#include "measure/runner.h"
#include "results/statistics.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

using results::Tuning;

/// Calibrated work takes one to two times this: long enough to hide the launch, and far from any watchdog.
constexpr double kCalibratedSeconds = 0.006;

constexpr int kRounds = 3;
constexpr double kCandidateSeconds = 0.0005;  // for each candidate
constexpr double kHopeless = 0.8;             // of the best rate: not worth another round
constexpr double kHopelessIfSteady = 0.985;

/// A software device spends seconds compiling each kernel, and its speed is of no interest in itself.
constexpr std::size_t kSoftwareKernels = 2;

/// A case declares the scratch memory of one plan. Candidates that wait may keep this much more between them,
/// which the harness's own allowance covers.
constexpr std::uint64_t kWaitingScratchBytes = gpu::kStagingBytes / 2;

struct Candidate {
  Tuning tuning;
  Plan plan;  // empty, like the runner, while it waits without its memory
  std::unique_ptr<Runner> runner;
  std::vector<double> rates;  // one for each round
  bool is_steady = false;     // long enough, by the GPU's timer, for one round to tell

  double rate() const { return results::median(rates); }

  void release() {
    runner.reset();
    plan = {};
  }
};

std::vector<Tuning> pinned_candidates(const Job& job, const Workload& workload) {
  std::vector<Tuning> tunings;
  for (const Tuning& candidate : workload.candidates()) {
    Tuning tuning = job.what.pins;
    tuning.insert(candidate.begin(), candidate.end());
    if (std::count(tunings.begin(), tunings.end(), tuning) == 0) {
      tunings.push_back(tuning);
    }
  }
  return tunings;
}

/// Throws Unsupported if the device cannot run the tuning.
Plan checked_trial(gpu::Device& device, Workload& workload, const Tuning& tuning) {
  Plan plan = workload.trial(tuning);
  for (const gpu::Dispatch& dispatch : plan.dispatches()) {
    device.pipelines().require_support(dispatch.kernel);
  }
  return plan;
}

void add_kernels(const Plan& plan, std::vector<gpu::Kernel>& kernels) {
  for (const gpu::Dispatch& dispatch : plan.dispatches()) {
    kernels.push_back(dispatch.kernel);
  }
}

/// Whether an earlier run's tuning is whole, within bounds, and can run here. Its file may have been edited,
/// or come from a version with other kernels.
bool can_reuse(gpu::Device& device, const Job& job, Workload& workload) {
  const Tuning& earlier = *job.earlier_tuning;
  const auto is_allowed = [&](const auto& item) {
    const Parameter* parameter = job.what.variant->find(item.first);
    const bool agrees = job.what.pinned(item.first).value_or(item.second) == item.second;
    return agrees && (parameter != nullptr ? parameter->allows(item.second) : item.second > 0);
  };
  if (!std::ranges::all_of(earlier, is_allowed)) {
    return false;
  }
  try {
    checked_trial(device, workload, earlier);
    return true;
  } catch (const Unsupported&) {
    return false;
  } catch (const std::out_of_range&) {
    return false;  // it lacks a key
  }
}

class Tuner {
 public:
  Tuner(InstrumentedDevice& device, const Job& job, Workload& workload)
      : device_(device), job_(job), workload_(workload) {}

  void enter(const std::vector<Tuning>& tunings) {
    std::vector<gpu::Kernel> kernels;
    for (const Tuning& tuning : tunings) {
      if (device_.adapter().is_software() && kernels.size() >= kSoftwareKernels) {
        break;
      }
      attempt([&] {
        device_.rehearse([&] { add_kernels(checked_trial(device_, workload_, tuning), kernels); });
        candidates_.push_back({.tuning = tuning});
      });
    }
    device_.pipelines().prepare(kernels);
  }

  Tuning run() {
    if (candidates_.size() == 1 && !workload_.doubled(candidates_.front().tuning)) {
      return candidates_.front().tuning;
    }
    device_.hold_speed(job_.method);
    candidates_.remove_if([&](Candidate& candidate) {
      const bool runs = attempt([&] { calibrate(candidate); });
      runs ? set_aside(candidate) : candidate.release();
      return !runs;
    });
    if (candidates_.empty()) {
      std::rethrow_exception(first_failure_);
    }
    // The candidates take turns, so that a clock that is still rising favours none.
    for (int round = 0; round < kRounds && candidates_.size() > 1; ++round) {
      for (Candidate& candidate : candidates_) {
        if (std::ssize(candidate.rates) == round) {
          run_round(candidate);
          set_aside(candidate);
        }
      }
      candidates_.remove_if([top = best().rate()](const Candidate& e) {
        return e.rate() < (e.is_steady ? kHopelessIfSteady : kHopeless) * top;
      });
    }
    return best().tuning;
  }

 private:
  /// A candidate that does not fit only drops out. One that the driver fails on fails the case.
  template <typename Step>
  bool attempt(const Step& step) {
    stop_if_interrupted();
    try {
      step();
      return true;
    } catch (const Unsupported&) {
      first_failure_ = first_failure_ ? first_failure_ : std::current_exception();
      return false;
    }
  }

  void set_up(Candidate& candidate) {
    candidate.release();
    candidate.plan = workload_.trial(candidate.tuning);
    candidate.runner = make_runner(&device_, job_, candidate.plan);
  }

  void set_aside(Candidate& candidate) const {
    std::uint64_t bytes = 0;
    for (const Candidate& each : candidates_) {
      for (const auto& buffer : each.plan.scratch) {
        bytes += buffer->bytes();
      }
    }
    if (bytes > kWaitingScratchBytes) {
      candidate.release();
    }
  }

  void calibrate(Candidate& candidate) {
    for (bool first = true;; first = false) {
      set_up(candidate);
      const auto sample = [&] { return candidate.runner->sample().seconds * candidate.plan.repeats; };
      double seconds = sample();
      if (first && seconds >= kCalibratedSeconds && workload_.doubled(candidate.tuning)) {
        seconds = std::min(seconds, sample());  // the first may have included compiling
      }
      // At most four doublings at once, in case the time grows faster than the work.
      int doublings = 0;
      for (std::optional<Tuning> larger;
           doublings < 4 && seconds < kCalibratedSeconds && (larger = workload_.doubled(candidate.tuning));) {
        candidate.tuning = *larger;
        seconds *= 2;
        ++doublings;
      }
      if (doublings == 0) {
        candidate.is_steady = seconds >= kCalibratedSeconds && candidate.runner->uses_timestamps() &&
                              !device_.adapter().is_software();
        if (candidate.is_steady) {
          candidate.rates = {static_cast<double>(candidate.plan.work) * candidate.plan.repeats / seconds};
        }
        return;
      }
    }
  }

  void run_round(Candidate& candidate) {
    if (!candidate.runner) {
      set_up(candidate);
      candidate.runner->sample();  // the first touch of new memory is slow
    }
    std::vector<double> times;
    for (const WallClock clock; times.empty() || clock.seconds() < kCandidateSeconds;) {
      times.push_back(candidate.runner->sample().seconds);
    }
    candidate.rates.push_back(static_cast<double>(candidate.plan.work) / results::median(times));
  }

  const Candidate& best() const {
    return *std::ranges::max_element(
        candidates_, [](const Candidate& a, const Candidate& b) { return a.rate() < b.rate(); });
  }

  InstrumentedDevice& device_;
  const Job& job_;
  Workload& workload_;
  std::list<Candidate> candidates_;  // a runner refers to its candidate's plan
  std::exception_ptr first_failure_;
};

}  // namespace

std::vector<gpu::Kernel> foresee_kernels(gpu::Device& device, const Job& job) {
  std::vector<gpu::Kernel> kernels;
  const auto unless_unsupported = [](const std::function<void()>& step) {
    try {
      step();
    } catch (const Unsupported&) {
      return;  // the row will say so
    }
  };
  const auto plan = [&] {
    const auto workload = job.what.variant->create(&device, job.what);
    const bool reuses = job.earlier_tuning && can_reuse(device, job, *workload);
    for (const Tuning& tuning :
         reuses ? std::vector{*job.earlier_tuning} : pinned_candidates(job, *workload)) {
      unless_unsupported([&] { add_kernels(checked_trial(device, *workload, tuning), kernels); });
    }
  };
  unless_unsupported([&] { device.rehearse(plan); });
  return kernels;
}

Tuning tune(InstrumentedDevice* device, const Job& job, Workload& workload) {
  const std::vector<Tuning> tunings = pinned_candidates(job, workload);
  if (!job.on_device()) {
    return tunings.front();
  }
  if (job.earlier_tuning && can_reuse(*device, job, workload)) {
    return *job.earlier_tuning;
  }
  Tuner tuner(*device, job, workload);
  tuner.enter(tunings);
  return tuner.run();
}

}  // namespace vkbench::measure
