// The few ways in which an operation is timed. No benchmark has a timing loop of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>

#include "cases/job.h"
#include "measure/instruments/instrumented_device.h"
#include "support/clock.h"
#include "workload/benchmark.h"

namespace vkbench::measure {

using cases::Job;

/// Seconds for each operation.
struct Sample {
  double seconds;  // by the runner's timer
  double wall;
};

/// Timestamps that passed check_clock() have since contradicted the wall clock.
struct BadTimestamp : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Runner {
 public:
  virtual ~Runner() = default;

  virtual Sample sample() = 0;

  /// Exactly one operation, for verification.
  virtual void run_once() { sample(); }

  /// One more operation, for --phases: the seconds of each dispatch, if it has any that can be timed.
  virtual std::vector<double> time_dispatches() { return {}; }

  virtual bool uses_timestamps() const { return false; }
  virtual std::uint64_t batch() const { return 1; }

  /// The timer's resolution, in seconds for each operation.
  virtual double step() const { return WallClock::step(); }
};

/// `device` is null for a job on the host. The runner refers to `plan`, which must outlive it.
std::unique_ptr<Runner> make_runner(InstrumentedDevice* device, const Job& job, const Plan& plan);

}  // namespace vkbench::measure
