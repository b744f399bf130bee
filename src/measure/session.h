#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "measure/bench.h"
#include "measure/job.h"
#include "measure/measurement.h"

namespace vkbench::measure {

struct Observer {
  /// How many jobs are done, and which one is being set up or checked.
  std::function<void(std::size_t done, const std::string& id)> progress;

  /// Called after each window with all rows so far, in the jobs' order.
  std::function<void(const std::vector<results::Row>&)> save;
};

/// Measures jobs on one device, in windows: as many as fit in memory and in a few seconds take their rounds
/// in turn, so that a disturbance touches a few rounds of many cases rather than all of one.
class Session {
 public:
  /// Without an adapter, only jobs on the host can run. Throws NoDevice if the device does not open.
  Session(std::optional<gpu::Adapter> adapter, gpu::DeviceOptions device_options, ShaderOptions options);

  /// Whether a job that is to run only if it fits does so.
  bool fits(const Job& job) const;

  /// One row for each job that was reached: for all of them unless the run was interrupted or the device
  /// hung. A job that fails gets a row with the reason, and a lost device is opened again.
  std::vector<results::Row> run(const std::vector<Job>& jobs, const Observer& observer);

  /// Whether the driver has been left with work that may never end. The process should then exit at once.
  bool abandoned() const { return abandoned_; }

 private:
  struct Active {
    std::size_t index;
    std::unique_ptr<Measurement> measurement;
  };
  struct Run;

  benchmarks::Needs needs_of(const Job& job) const;
  void require_room(const Job& job) const;
  void open_window(Run& run);
  void take_rounds(Run& run);
  void close_window(Run& run);

  /// Returns false if `step` threw, after recording the row or putting the job back in line.
  bool attempt(Run& run, std::size_t index, const std::function<void()>& step);

  std::optional<gpu::Adapter> adapter_;
  gpu::DeviceOptions device_options_;
  ShaderOptions options_;
  std::uint64_t device_memory_ = 0;  // what was free at the start
  std::uint64_t host_memory_ = 0;
  std::unique_ptr<Bench> bench_;
  bool abandoned_ = false;
};

}  // namespace vkbench::measure
