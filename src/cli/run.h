// From jobs to records, on one side or on two.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "cli/command.h"
#include "cli/outputs.h"
#include "gpu/instance.h"
#include "measure/scenario.h"
#include "measure/session.h"
#include "results/journal.h"

namespace vkbench::cli {

/// What a measuring command is to run. `scenario` is empty for a benchmark's own subcommand.
struct Request {
  Settings settings;
  measure::Scenario scenario;
  measure::Jobs jobs;
};

/// The jobs that pass --filter. Throws UsageError if none does.
measure::Jobs filtered(const measure::Jobs& jobs, const Settings& settings);

void print_ids(const measure::Jobs& jobs);

class Run {
 public:
  /// One side, or two with the same cases. Refuses whatever is wrong with the flags and files, before any
  /// device is looked for. A run that `is_judged` keeps no pipeline cache. No output may be among `inputs`.
  Run(std::vector<Request> sides, bool is_judged, const Paths& inputs = {});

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

  /// A results::Remeasure. Where a small case's buffers lie can move its time by several percent, so the
  /// other cases are set up again too, in their turn.
  std::vector<results::Record> measure_again(const std::set<std::string>& ids);

  /// Writes the results, lets `judge` have its say, and gives the exit code that comes first.
  ExitCode finish(const std::function<ExitCode(bool run_failed)>& judge);

 private:
  void run_jobs(const measure::Jobs& jobs, const std::function<void(std::size_t, results::Row)>& keep);

  /// Writes the rows so far and ends the process, while the main thread is stuck in the session.
  [[noreturn]] void give_up();

  void save() const;

  /// Returns false if an output failed, after saying so and trying the rest.
  bool write_results() const;

  results::RowWalk rows_of(std::size_t side) const;
  ExitCode conclude(int validation_findings) const;

  std::vector<Settings> sides_;
  Paths files_;
  std::vector<Outputs> outputs_;
  measure::Jobs jobs_;  // those of the sides in turn
  gpu::DeviceOptions device_options_;
  std::vector<results::Record> records_;
  std::vector<results::Journal> journals_;  // the rows of each side, until records() takes them
  std::mutex rows_mutex_;                   // between the session and give_up()
  std::deque<gpu::Instance> instances_;
  std::optional<measure::Session> session_;
};

}  // namespace vkbench::cli
