#include "app/run.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "app/progress.h"
#include "app/version.h"
#include "gpu/bringup/description.h"
#include "gpu/bringup/selection.h"
#include "measure/instruments/host.h"
#include "measure/interrupt.h"
#include "report/units.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/terminal.h"
#include "support/text.h"

namespace vkbench::app {
namespace {

using cases::Job;
using cases::Jobs;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

/// The files that no report may overwrite. Checks that the dump does not, and that it can be written.
Paths protected_files(const Side& side, const RunOptions& options, Paths files) {
  std::set<std::filesystem::path> inputs;
  for (const Job& job : side.jobs) {
    inputs.insert(job.what.files.begin(), job.what.files.end());
  }
  files.insert(files.end(), inputs.begin(), inputs.end());
  for (const auto& file : {side.instance.driver, side.scenario.file, options.tunings}) {
    if (file) {
      files.push_back(*file);
    }
  }
  if (const auto dump = side.jobs.front().dump) {
    if (std::ranges::any_of(files, [&](const auto& file) { return same_file(file, *dump); })) {
      throw UsageError("--dump would overwrite \"" + dump->string() + "\", which this command reads");
    }
    check_writable(*dump);
    files.push_back(*dump);
  }
  return files;
}

/// Moves the jobs out of the sides, each followed by its rival.
std::vector<Job> take_in_turn(std::vector<Side>& sides) {
  std::vector<Job> first = std::exchange(sides.front().jobs, {});
  if (sides.size() == 1) {
    return first;
  }
  std::vector<Job> second = std::exchange(sides.back().jobs, {});
  std::vector<Job> all;
  for (auto [a, b] : std::views::zip(first, second)) {
    all.emplace_back(std::move(a)).side = 0;
    all.emplace_back(std::move(b)).side = 1;
  }
  return all;
}

void leave_out_what_does_not_fit(Jobs& jobs, const measure::Scheduler& scheduler) {
  std::set<std::string> too_large;
  for (const Job& job : jobs) {
    if (job.only_if_it_fits && !scheduler.fits(job)) {
      too_large.insert(job.id);
    }
  }
  jobs = filtered(jobs, [&](const Job& job) { return !too_large.contains(job.id); });
  if (jobs.empty()) {
    throw NoDevice("none of the cases fits this device; ask for a smaller --size");
  }
  if (!too_large.empty()) {
    note("left out " + report::count_text(too_large.size(), "case") +
         " too large for this device or for a CPU; --size runs any size");
  }
}

}  // namespace

Run::Run(std::vector<Side> sides, RunOptions options, const Paths& inputs)
    : sides_(std::move(sides)), options_(std::move(options)), files_(inputs), row_files_(sides_.size()) {
  for (const Side& side : sides_) {
    std::ranges::copy(protected_files(side, options_, inputs), std::back_inserter(files_));
  }
  for (const Side& side : sides_) {
    std::ranges::copy(outputs_.emplace_back(record_formats(), side.output, files_).files(),
                      std::back_inserter(files_));
    records_.push_back({.tool = tool_version(),
                        .run = {.started = utc_now(),
                                .label = side.label,
                                .scenario = side.scenario.name,
                                .thresholds = side.scenario.thresholds,
                                .known_failures = side.scenario.known_failures},
                        .host = measure::describe_host()});
  }
  jobs_ = cases::compacted(take_in_turn(sides_));
  for (const Job& job : jobs_) {
    options_.device.queues = std::max(options_.device.queues, job.what.variant->needs(job.what).queues);
  }
  for (std::size_t side = 0; side < sides_.size() && options_.tunings; ++side) {
    take_tunings({results::read_record(*options_.tunings)}, side);
  }
  if (options_.disassembly) {
    prepare_folder(*options_.disassembly);
  }
}

bool Run::open() {
  measure::catch_interrupts();
  const Side& first = sides_.front();
  std::vector<gpu::Adapter> adapters;
  const bool needs_device =
      first.device || first.instance.driver || std::ranges::any_of(jobs_, &Job::on_device);
  for (std::size_t index = 0; needs_device && index < sides_.size(); ++index) {
    const Side& side = sides_[index];
    const bool new_driver = index == 0 || side.instance.driver != first.instance.driver;
    if (new_driver) {
      instances_.emplace_back(side.instance);
    }
    if (new_driver || side.device != first.device) {
      adapters.push_back(gpu::choose_adapter(instances_.back().adapters(), side.device.value_or("")));
    }
    records_[index].device = gpu::describe(adapters.back());
  }
  scheduler_.emplace(adapters, options_.device,
                     measure::ShaderOptions{.statistics = options_.device.pipelines.statistics,
                                            .disassembly_folder = options_.disassembly});
  leave_out_what_does_not_fit(jobs_, *scheduler_);
  if (options_.dry_run) {
    for (const Job& job : filtered(jobs_, [](const Job& each) { return each.side != 1; })) {
      std::cout << job.id << '\n';
    }
    return false;
  }
  for (const gpu::Adapter& adapter : adapters) {
    if (adapter.is_software()) {
      note(adapter.name() +
           " is a software device: it runs on the CPU, and its figures say nothing of a GPU");
    }
  }
  return true;
}

void Run::take_tunings(std::vector<results::Record> earlier, std::size_t side) {
  results::CurrentIds current;
  for (const Job& job : jobs_) {
    current.add(job.id, cases::former_id_of(job.what));
  }
  const auto tunings = std::make_shared<std::map<std::string, Tuning>>();
  for (results::Record& record : earlier) {
    current.apply_to(record);
    for (const results::Row& row : record.rows) {
      if (row.status == results::Status::kOk) {
        (*tunings)[lower_case(row.id)] = row.tuning;
      }
    }
  }
  jobs_ = changed(jobs_, [tunings, side](Job& job) {
    if (const auto found = tunings->find(lower_case(job.id));
        job.side.value_or(0) == side && found != tunings->end()) {
      job.earlier_tuning = found->second;
    }
  });
}

void Run::save() const {
  for (std::size_t side = 0; side < records_.size(); ++side) {
    outputs_[side].save(record_renderer(records_[side], rows_of(side)));
  }
}

results::Rows Run::rows_of(std::size_t side) const {
  return records_[side].rows.empty() ? row_files_[side].rows() : lazy_list(records_[side].rows);
}

std::vector<results::Record>& Run::records() {
  for (auto [record, file] : std::views::zip(records_, row_files_)) {
    if (record.rows.empty()) {
      record.rows = to_vector(std::exchange(file, {}).rows());
    }
  }
  return records_;
}

void Run::run_jobs(const Jobs& jobs, const std::function<void(std::size_t, results::Row)>& keep) {
  const Progress progress(jobs.size());
  const measure::InterruptWatchdog watchdog([this] { give_up(); });
  scheduler_->run(jobs,
                  {.progress = [&](std::size_t done, const std::string& id) { progress.show(done, id); },
                   .keep =
                       [&](std::size_t index, results::Row row) {
                         const std::scoped_lock lock(rows_mutex_);
                         keep(index, std::move(row));
                       },
                   .save =
                       [&] {
                         const std::scoped_lock lock(rows_mutex_);
                         if (!records_.front().run.complete) {  // repeats add no rows
                           save();
                         }
                       }});
}

void Run::give_up() {
  const std::scoped_lock lock(rows_mutex_);
  const bool written = write_results();
  const ExitCode code = conclude(0);
  std::_Exit(static_cast<int>(written ? code : ExitCode::kUsage));
}

bool Run::write_results() const {
  bool written = true;
  for (std::size_t side = 0; side < records_.size(); ++side) {
    try {
      outputs_[side].finish(record_renderer(records_[side], rows_of(side)), std::cout);
    } catch (const UsageError& error) {
      note(error.what());
      written = false;
    }
  }
  return written;
}

void Run::measure() {
  // From here on, the files never show an earlier run as if it were this one.
  save();
  const std::size_t sides = records_.size();
  run_jobs(jobs_, [&](std::size_t index, results::Row row) {
    row_files_[index % sides].put(index / sides, std::move(row));
  });
  save();  // a crash may still come, while cases are measured again or the device is closed
  for (std::size_t side = 0; side < sides; ++side) {
    records_[side].run.complete = rows_of(side).size() * sides == jobs_.size();
  }
}

std::vector<results::Record> Run::measure_again(const std::set<std::string>& ids) {
  std::set<std::string> failed;
  for (std::size_t side = 0; side < records_.size(); ++side) {
    take_tunings({records()[side]}, side);
    for (const results::Row& row : records_[side].rows) {
      if (!row.seconds) {
        failed.insert(row.id);
      }
    }
  }
  const Jobs all = changed(jobs_, [&](Job& job) { job.stands_in = !ids.contains(job.id); });
  const Jobs again = filtered(all, [&](const Job& job) {
    // Rivals lie in different places in any case, and a repeat of those places would repeat their luck.
    const bool can_stand_in = job.on_device() && !job.side && !failed.contains(job.id);
    return !scheduler_->abandoned() && (!job.stands_in || can_stand_in);
  });
  std::map<std::size_t, results::Row> rows;
  run_jobs(again, [&](std::size_t index, results::Row row) { rows[index] = std::move(row); });
  std::vector<results::Record> fresh(records_.size());
  for (auto& [index, row] : rows) {
    if (ids.contains(row.id) || row.status == results::Status::kFailed) {
      fresh[again[index].side.value_or(0)].rows.push_back(std::move(row));
    }
  }
  return fresh;
}

ExitCode Run::conclude(int validation_findings) const {
  if (const int signal = measure::interrupt_signal(); signal != 0) {
    note("interrupted; kept " + report::count_text(rows_of(0).size(), "finished case"));
    return signal == SIGINT ? ExitCode::kInterrupted : ExitCode::kTerminated;
  }
  bool any_failed = false;
  for (std::size_t side = 0; side < records_.size(); ++side) {
    const results::RunInfo& run = records_[side].run;
    bool any_supported = false;
    std::string first_reason;
    for (const results::Row& row : rows_of(side)) {
      any_supported = any_supported || row.status != results::Status::kUnsupported;
      any_failed = any_failed || results::is_unexpected_failure(run, row);
      first_reason = first_reason.empty() ? row.reason : first_reason;
    }
    if (run.complete && !any_supported) {
      note("none of the cases can run: " + first_reason);
      return ExitCode::kNoDevice;
    }
  }
  if (validation_findings > 0) {
    note("the validation layer made " + report::count_text(validation_findings, "finding"));
    return ExitCode::kBroken;
  }
  if (!records_.front().run.complete || !records_.back().run.complete) {
    note("the device hung, so the remaining cases were not run");
    return ExitCode::kBroken;
  }
  if (any_failed) {
    note("a case failed or gave wrong output; its row has the reason");
    return ExitCode::kBroken;
  }
  return ExitCode::kDone;
}

ExitCode Run::finish(const std::function<ExitCode(bool run_failed)>& judge) {
  const bool abandoned = scheduler_->abandoned();
  {
    const measure::InterruptWatchdog watchdog([this] { give_up(); });
    scheduler_.reset();  // so that the validation layer has seen everything
  }
  int findings = 0;
  for (gpu::Instance& instance : instances_) {
    findings += instance.validation_findings();
    if (abandoned) {
      instance.abandon();
    }
  }
  const bool written = write_results();
  ExitCode code = conclude(findings);
  if (measure::interrupt_signal() == 0) {
    const ExitCode verdict = judge(code != ExitCode::kDone);
    code = code == ExitCode::kDone ? verdict : code;
  }
  code = written ? code : ExitCode::kUsage;
  if (abandoned) {
    // The driver's own exit handlers could wait for ever.
    std::cout.flush();
    std::_Exit(static_cast<int>(code));
  }
  return code;
}

}  // namespace vkbench::app
