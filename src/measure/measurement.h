#pragma once

#include <memory>

#include "cases/job.h"
#include "measure/instruments/instrumented_device.h"
#include "measure/row_details.h"
#include "measure/runner.h"
#include "results/record.h"
#include "workload/benchmark.h"

namespace vkbench::measure {

/// The row of a job that has not been measured.
results::Row blank_row(const Job& job);

/// One job, from its allocation to its row.
class Measurement {
 public:
  /// Allocates, tunes and warms up. `device` is null for a job on the host.
  Measurement(InstrumentedDevice* device, Job job);

  const Job& job() const { return job_; }

  /// The most that the remaining rounds are likely to take.
  double expected_seconds() const;

  bool wants_round() const;
  void take_round();
  std::size_t rounds() const { return rounds_.size(); }

  /// Checks the output of the pipeline that was timed.
  results::Row finish(const ShaderOptions& options, bool may_dump);

 private:
  void warm_up();
  std::size_t samples_for_round() const;
  double time_limit() const;
  void check_against_wall(double seconds) const;
  std::optional<std::string> check_output();

  InstrumentedDevice* device_;
  Job job_;
  bool is_arithmetic_;
  std::unique_ptr<Workload> workload_;
  Plan plan_;
  std::unique_ptr<Runner> runner_;
  double sample_cost_ = 0;  // the host's seconds for a sample, with all that goes with it
  double spent_ = 0;
  std::vector<double> speeds_;  // of the device in each round, as a share of its best
  std::vector<double> clocks_;  // the shaders', after the first rounds of arithmetic
  results::Rounds rounds_;
  std::vector<double> walls_;
};

}  // namespace vkbench::measure
