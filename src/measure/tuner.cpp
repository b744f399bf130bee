#include "measure/tuner.h"

#include <algorithm>
#include <list>

#include "measure/interrupt.h"
#include "measure/runner.h"
#include "results/statistics.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

using benchmarks::Plan;
using benchmarks::Workload;
using results::Tuning;

/// Calibrated work takes one to two times this: long enough to hide the launch, and far from any watchdog.
constexpr double kCalibratedSeconds = 0.006;

constexpr int kHeats = 3;
constexpr double kHeatSeconds = 0.0005;  // for each candidate
constexpr double kHopeless = 0.8;        // of the best rate: not worth another heat
constexpr double kHopelessIfSteady = 0.985;

/// A software device spends seconds compiling each kernel, and its speed is of no interest in itself.
constexpr std::size_t kSoftwareKernels = 2;

/// A case declares the scratch memory of one plan. Entrants that wait may keep this much more between them,
/// which the harness's own allowance covers.
constexpr std::uint64_t kWaitingScratchBytes = gpu::kStagingBytes / 2;

struct Entrant {
  Tuning tuning;
  Plan plan;  // empty, like the runner, while it waits without its memory
  std::unique_ptr<Runner> runner;
  std::vector<double> rates;  // one for each heat
  bool is_steady = false;     // long enough, by the GPU's timer, for one heat to tell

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
  for (const gpu::Dispatch& dispatch : plan.operation) {
    device.pipelines().require_support(dispatch.kernel);
  }
  return plan;
}

void add_kernels(const Plan& plan, std::vector<gpu::Kernel>& kernels) {
  for (const gpu::Dispatch& dispatch : plan.operation) {
    kernels.push_back(dispatch.kernel);
  }
}

/// Whether an earlier run's tuning is whole, within bounds, and can run here. Its file may have been edited,
/// or come from a version with other kernels.
bool can_reuse(gpu::Device& device, const Job& job, Workload& workload) {
  const Tuning& earlier = *job.earlier_tuning;
  const auto is_allowed = [&](const auto& item) {
    const benchmarks::Parameter* parameter = job.what.variant->find(item.first);
    const bool agrees = job.what.pinned(item.first).value_or(item.second) == item.second;
    return agrees && (parameter != nullptr ? parameter->allows(item.second) : item.second > 0);
  };
  if (!std::all_of(earlier.begin(), earlier.end(), is_allowed)) {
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

class Race {
 public:
  Race(Bench& bench, const Job& job, Workload& workload) : bench_(bench), job_(job), workload_(workload) {}

  void enter(const std::vector<Tuning>& tunings) {
    std::vector<gpu::Kernel> kernels;
    for (const Tuning& tuning : tunings) {
      if (bench_.device().adapter().is_software() && kernels.size() >= kSoftwareKernels) {
        break;
      }
      attempt([&] {
        bench_.device().rehearse(
            [&] { add_kernels(checked_trial(bench_.device(), workload_, tuning), kernels); });
        entrants_.push_back({.tuning = tuning});
      });
    }
    bench_.device().pipelines().prepare(kernels);
  }

  Tuning run() {
    if (entrants_.size() == 1 && !workload_.doubled(entrants_.front().tuning)) {
      return entrants_.front().tuning;
    }
    bench_.hold_speed();
    entrants_.remove_if([&](Entrant& entrant) {
      const bool runs = attempt([&] { calibrate(entrant); });
      runs ? set_aside(entrant) : entrant.release();
      return !runs;
    });
    if (entrants_.empty()) {
      std::rethrow_exception(first_failure_);
    }
    // The candidates take turns, so that a clock that is still rising favours none.
    for (int heat = 0; heat < kHeats && entrants_.size() > 1; ++heat) {
      for (Entrant& entrant : entrants_) {
        if (std::ssize(entrant.rates) == heat) {
          run_heat(entrant);
          set_aside(entrant);
        }
      }
      entrants_.remove_if([top = best().rate()](const Entrant& e) {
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

  void set_up(Entrant& entrant) {
    entrant.release();
    entrant.plan = workload_.trial(entrant.tuning);
    entrant.runner = make_runner(&bench_, job_, entrant.plan);
  }

  void set_aside(Entrant& entrant) const {
    std::uint64_t bytes = 0;
    for (const Entrant& each : entrants_) {
      for (const auto& buffer : each.plan.scratch) {
        bytes += buffer->bytes();
      }
    }
    if (bytes > kWaitingScratchBytes) {
      entrant.release();
    }
  }

  void calibrate(Entrant& entrant) {
    for (bool first = true;; first = false) {
      set_up(entrant);
      const auto sample = [&] { return entrant.runner->sample().seconds * entrant.plan.repeats; };
      double seconds = sample();
      if (first && seconds >= kCalibratedSeconds && workload_.doubled(entrant.tuning)) {
        seconds = std::min(seconds, sample());  // the first may have included compiling
      }
      // At most four doublings at once, in case the time grows faster than the work.
      int doublings = 0;
      for (std::optional<Tuning> larger;
           doublings < 4 && seconds < kCalibratedSeconds && (larger = workload_.doubled(entrant.tuning));) {
        entrant.tuning = *larger;
        seconds *= 2;
        ++doublings;
      }
      if (doublings == 0) {
        entrant.is_steady = seconds >= kCalibratedSeconds && entrant.runner->uses_timestamps() &&
                            !bench_.device().adapter().is_software();
        if (entrant.is_steady) {
          entrant.rates = {static_cast<double>(entrant.plan.work) * entrant.plan.repeats / seconds};
        }
        return;
      }
    }
  }

  void run_heat(Entrant& entrant) {
    if (!entrant.runner) {
      set_up(entrant);
      entrant.runner->sample();  // the first touch of new memory is slow
    }
    std::vector<double> times;
    for (const WallClock clock; times.empty() || clock.seconds() < kHeatSeconds;) {
      times.push_back(entrant.runner->sample().seconds);
    }
    entrant.rates.push_back(static_cast<double>(entrant.plan.work) / results::median(times));
  }

  const Entrant& best() const {
    return *std::max_element(entrants_.begin(), entrants_.end(),
                             [](const Entrant& a, const Entrant& b) { return a.rate() < b.rate(); });
  }

  Bench& bench_;
  const Job& job_;
  Workload& workload_;
  std::list<Entrant> entrants_;  // a runner refers to its entrant's plan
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
    const auto workload = job.what.benchmark->create(&device, job.what);
    const bool reuses = job.earlier_tuning && can_reuse(device, job, *workload);
    for (const Tuning& tuning :
         reuses ? std::vector{*job.earlier_tuning} : pinned_candidates(job, *workload)) {
      unless_unsupported([&] { add_kernels(checked_trial(device, *workload, tuning), kernels); });
    }
  };
  unless_unsupported([&] { device.rehearse(plan); });
  return kernels;
}

Tuning tune(Bench* bench, const Job& job, Workload& workload) {
  const std::vector<Tuning> tunings = pinned_candidates(job, workload);
  if (!job.on_device()) {
    return tunings.front();
  }
  if (job.earlier_tuning && can_reuse(bench->device(), job, workload)) {
    return *job.earlier_tuning;
  }
  Race race(*bench, job, workload);
  race.enter(tunings);
  return race.run();
}

}  // namespace vkbench::measure
