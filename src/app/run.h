// From jobs to records, on one side or on two.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "app/exit_code.h"
#include "app/outputs.h"
#include "cases/scenario.h"
#include "gpu/bringup/instance.h"
#include "measure/scheduler.h"
#include "results/row_file.h"

namespace vkbench::app {

/// What to measure, where, and what to do with the rows. An A/B run has two sides with the same cases.
struct Side {
  cases::Scenario scenario;  // empty for a benchmark's own subcommand
  std::vector<cases::Job> jobs;
  std::string label;
  gpu::InstanceOptions instance;
  std::optional<std::string> device;
  OutputOptions output;
};

struct RunOptions {
  gpu::DeviceOptions device;
  std::optional<std::filesystem::path> tunings;      // a result file to take them from
  std::optional<std::filesystem::path> disassembly;  // a folder to save it in
  bool dry_run = false;
};

class Run {
 public:
  /// Refuses whatever is wrong with the files, before any device is looked for. No output may be among
  /// `inputs`.
  Run(std::vector<Side> sides, RunOptions options, const Paths& inputs = {});

  /// Those that it reads or writes.
  const Paths& files() const { return files_; }
  const std::optional<results::Device>& device() const { return records_.front().device; }

  /// After measure(). It brings the rows into memory, and what is changed in them is written by finish().
  std::vector<results::Record>& records();

  /// Opens the devices. Returns false if this is a dry run, which is then over.
  bool open();

  /// Of the last of the `earlier` runs that has the case.
  void take_tunings(std::vector<results::Record> earlier, std::size_t side = 0);
  void measure();

  /// A gate::Remeasure. Where a small case's buffers lie can move its time by several percent, so the
  /// other cases are set up again too, in their turn.
  std::vector<results::Record> measure_again(const std::set<std::string>& ids);

  /// Writes the results, lets `judge` have its say, and gives the exit code that comes first.
  ExitCode finish(const std::function<ExitCode(bool run_failed)>& judge);

 private:
  void run_jobs(const cases::Jobs& jobs, const std::function<void(std::size_t, results::Row)>& keep);

  /// Writes the rows so far and ends the process, while the main thread is stuck in the scheduler.
  [[noreturn]] void give_up();

  void save() const;

  /// Returns false if an output failed, after saying so and trying the rest.
  bool write_results() const;

  results::Rows rows_of(std::size_t side) const;
  ExitCode conclude(int validation_findings) const;

  std::vector<Side> sides_;  // without their jobs
  RunOptions options_;
  Paths files_;
  std::vector<Destinations> outputs_;
  cases::Jobs jobs_;  // those of the sides in turn

  std::vector<results::Record> records_;
  std::vector<results::RowFile> row_files_;  // the rows of each side, until records() takes them
  std::mutex rows_mutex_;                    // between the scheduler and give_up()
  std::deque<gpu::Instance> instances_;
  std::optional<measure::Scheduler> scheduler_;
};

}  // namespace vkbench::app
