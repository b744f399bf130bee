// From jobs to records, on one side or on two.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "cli/command.h"
#include "cli/outputs.h"
#include "gpu/instance.h"
#include "measure/scenario.h"
#include "measure/session.h"

namespace vkbench::cli {

/// What a measuring command is to run. `scenario` is empty for a benchmark's own subcommand.
struct Request {
  Settings settings;
  measure::Scenario scenario;
  std::vector<measure::Job> jobs;
};

/// The jobs that pass --filter. Throws UsageError if none does.
std::vector<measure::Job> filtered(std::vector<measure::Job> jobs, const Settings& settings);

void print_ids(const std::vector<measure::Job>& jobs);

class Run {
 public:
  /// One side, or two with the same cases. Refuses whatever is wrong with the flags and files, before any
  /// device is looked for. A run that `is_judged` keeps no pipeline cache.
  Run(std::vector<Request> sides, bool is_judged);

  /// Those that it reads or writes.
  const Paths& files() const { return files_; }
  std::vector<results::Record>& records() { return records_; }

  /// Opens the devices. Returns false if this is a dry run, which is then over.
  bool open();

  void take_tunings(const results::Record& earlier, std::size_t side = 0);
  void measure();

  /// A results::Remeasure.
  std::vector<results::Record> measure_again(const std::set<std::string>& ids);

  /// Writes the results, lets `judge` have its say, and gives the exit code that comes first.
  ExitCode finish(const std::function<ExitCode()>& judge);

 private:
  void save() const;
  void measure(const std::vector<measure::Job>& jobs, std::span<results::Record> records,
               const std::function<void()>& save);

  std::vector<Settings> sides_;
  Paths files_;
  std::vector<Outputs> outputs_;
  std::vector<measure::Job> jobs_;  // those of the sides in turn
  gpu::DeviceOptions device_options_;
  std::vector<results::Record> records_;
  std::deque<gpu::Instance> instances_;
  std::optional<measure::Session> session_;
};

}  // namespace vkbench::cli
