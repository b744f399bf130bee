#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "cases/jobs.h"
#include "measure/measurement.h"
#include "measure/target.h"

namespace vkbench::measure {

struct Observer {
  /// How many jobs are done, and which one is being set up or checked.
  std::function<void(std::size_t done, const std::string& id)> progress;

  /// Takes the row of the job at `index`. Rows come in no fixed order.
  std::function<void(std::size_t index, results::Row)> keep;

  /// Called between groups, so that the rows so far outlive a crash.
  std::function<void()> save;
};

/// Measures jobs in groups: as many as fit in memory and in a few seconds take their rounds in turn, so that
/// a disturbance touches a few rounds of many cases rather than all of one.
class Scheduler {
 public:
  /// No adapter for jobs on the host alone, and two for sides that have one each. Throws NoDevice.
  Scheduler(const std::vector<gpu::Adapter>& adapters, const gpu::DeviceOptions& device_options,
            ShaderOptions options);

  /// Whether a job that is to run only if it fits does so on every device.
  bool fits(const Job& job) const;

  /// Gives a row for each job that is reached: for all of them, those that stand in aside, unless the run is
  /// interrupted or a device hangs. A job that fails gets a row with the reason, and a lost device is opened
  /// again.
  void run(const cases::Jobs& jobs, const Observer& observer);

  /// Whether a driver has been left with work that may never end. The process should then exit at once.
  bool abandoned() const;

 private:
  struct State;

  Target& target_of(const Job& job) { return job.side == 1 ? targets_.back() : targets_.front(); }
  void open_group(State& run);

  /// One case's kernels keep only a few cores busy, and as long as the slowest takes.
  void build_ahead(State& run, std::size_t first);

  void take_rounds(State& run);
  void close_group(State& run);

  /// Returns false if `step` threw, after recording the row or putting the job back in line.
  bool attempt(State& run, std::size_t index, const std::function<void()>& step);

  std::deque<Target> targets_;
  ShaderOptions options_;
  bool dumped_ = false;
};

}  // namespace vkbench::measure
