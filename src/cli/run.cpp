#include "cli/run.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "cli/device_flags.h"
#include "cli/progress.h"
#include "cli/version.h"
#include "gpu/description.h"
#include "gpu/selection.h"
#include "measure/host.h"
#include "measure/interrupt.h"
#include "report/units.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using measure::Job;
using measure::Jobs;

void note(const std::string& line) { std::cerr << "vkbench: " << line << '\n'; }

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

/// The files that no report may overwrite. Checks that the dump does not, and that it can be written.
Paths protected_files(const Request& request, const Paths& other_inputs) {
  const Settings& settings = request.settings;
  std::set<std::filesystem::path> inputs;
  request.jobs.each([&](const Job& job) { inputs.insert(job.what.files.begin(), job.what.files.end()); });
  Paths files =
      joined<std::filesystem::path>({driver_files(settings), other_inputs, {inputs.begin(), inputs.end()}});
  if (request.scenario.file) {
    files.push_back(*request.scenario.file);
  }
  if (const auto tunings = settings.one("tunings")) {
    files.emplace_back(*tunings);
  }
  if (const auto dump = settings.one("dump")) {
    if (std::any_of(files.begin(), files.end(), [&](const auto& file) { return same_file(file, *dump); })) {
      throw UsageError("--dump would overwrite \"" + *dump + "\", which this command reads");
    }
    check_writable(*dump);
    files.emplace_back(*dump);
  }
  return files;
}

void leave_out_what_does_not_fit(Jobs& jobs, const measure::Session& session) {
  std::set<std::string> too_large;
  jobs.each([&](const Job& job) {
    if (job.only_if_it_fits && !session.fits(job)) {
      too_large.insert(job.id);
    }
  });
  jobs = jobs.where([&](const Job& job) { return !too_large.contains(job.id); });
  if (jobs.empty()) {
    throw NoDevice("none of the cases fits this device; ask for a smaller --size");
  }
  if (!too_large.empty()) {
    note("left out " + report::count_text(too_large.size(), "case") +
         " too large for this device or for a CPU; --size runs any size");
  }
}

void refuse_idle_flags(const Jobs& jobs, Settings settings) {
  if (settings.one("pipeline-cache") == "off") {
    settings.values.erase("pipeline-cache");  // it holds for any case, and `baseline` always gives it
  }
  const auto none_is = [&](benchmarks::Protocol protocol) {
    return !jobs.any([&](const Job& job) { return job.protocol() == protocol; });
  };
  if (!none_is(benchmarks::Protocol::kDeviceTime)) {
    return;
  }
  const bool asks_for_gpu = jobs[0].method.timer == measure::Timer::kGpu;
  refuse_any(settings, {{"phases"}, {asks_for_gpu ? "timer" : ""}},
             "all of these cases are timed by the host");
  if (none_is(benchmarks::Protocol::kLaunches)) {
    refuse_any(settings, joined({work_options(), {{"tunings"}}}), "all of these cases run on the CPU");
  }
}

}  // namespace

Jobs filtered(const Jobs& jobs, const Settings& settings) {
  const std::vector<std::string> filters = settings.all("filter");
  Jobs kept = jobs.where([&](const Job& job) { return results::selected(filters, job.id); });
  if (kept.empty()) {
    throw UsageError("--filter " + join(filters) + " matches no case; their ids are like " + jobs[0].id);
  }
  return kept;
}

void print_ids(const Jobs& jobs) {
  jobs.each([](const Job& job) {
    if (job.side != 1) {
      std::cout << job.id << '\n';
    }
  });
}

Run::Run(std::vector<Request> sides, bool is_judged, const Paths& inputs)
    : device_options_(parse_device_options(sides.front().settings)), journals_(sides.size()) {
  for (const Request& side : sides) {
    files_ = joined<std::filesystem::path>({files_, protected_files(side, inputs)});
  }
  for (Request& side : sides) {
    const Settings& settings = sides_.emplace_back(side.settings);
    files_ = joined<std::filesystem::path>({files_, outputs_.emplace_back(settings, files_).files()});
    side.jobs = filtered(side.jobs, settings);
    refuse_idle_flags(side.jobs, settings);
    records_.push_back({.tool = tool_version(),
                        .run = {.started = utc_now(),
                                .label = settings.one("label").value_or(""),
                                .scenario = side.scenario.name,
                                .thresholds = side.scenario.thresholds,
                                .known_failures = side.scenario.known_failures},
                        .host = measure::describe_host()});
  }
  for (std::size_t i = 0; i < sides.front().jobs.size(); ++i) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      Job job = sides[side].jobs[i];
      job.side = sides.size() > 1 ? std::optional(side) : std::nullopt;
      device_options_.queues = std::max(device_options_.queues, job.what.argument("queues", 1));
      jobs_.push_back(std::move(job));
    }
  }
  const Settings& settings = sides_.front();
  if (is_judged) {
    // Two nightly builds of a driver can share a cache id, and the older one's code would then be timed.
    if (settings.has("pipeline-cache") && device_options_.pipelines.cache_folder) {
      throw UsageError("a run with --baseline uses no pipeline cache; leave out --pipeline-cache");
    }
    device_options_.pipelines.cache_folder.reset();
  }
  for (std::size_t side = 0; side < sides_.size() && settings.has("tunings"); ++side) {
    take_tunings({results::read_record(*settings.one("tunings"))}, side);
  }
  if (const auto folder = settings.one("disassembly")) {
    prepare_folder(*folder);
  }
}

bool Run::open() {
  measure::catch_interrupts();
  const Settings& first = sides_.front();
  std::vector<gpu::Adapter> adapters;
  const bool needs_device = first.has("device") || first.has("driver") || jobs_.any(&Job::on_device);
  for (std::size_t side = 0; needs_device && side < sides_.size(); ++side) {
    const Settings& settings = sides_[side];
    const bool new_driver = side == 0 || settings.one("driver") != first.one("driver");
    if (new_driver) {
      instances_.emplace_back(parse_instance_options(settings));
    }
    if (new_driver || settings.one("device") != first.one("device")) {
      adapters.push_back(
          gpu::choose_adapter(instances_.back().adapters(), settings.one("device").value_or("")));
    }
    records_[side].device = gpu::describe(adapters.back());
  }
  session_.emplace(adapters, device_options_,
                   measure::ShaderOptions{device_options_.pipelines.statistics, first.one("disassembly")});
  leave_out_what_does_not_fit(jobs_, *session_);
  if (first.is_on("dry-run")) {
    print_ids(jobs_);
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
  jobs_.each([&](const Job& job) { current.add(job.id, measure::former_id_of(job.what)); });
  std::map<std::string, const results::Row*> rows;
  for (results::Record& record : earlier) {
    current.apply_to(record);
    for (const results::Row& row : record.rows) {
      if (row.status == results::Status::kOk) {
        rows[lower_case(row.id)] = &row;
      }
    }
  }
  jobs_ = jobs_.where([&](Job& job) {
    if (const auto row = rows.find(lower_case(job.id)); job.side.value_or(0) == side && row != rows.end()) {
      job.earlier_tuning = row->second->tuning;
    }
    return true;
  });
}

void Run::save() const {
  for (std::size_t side = 0; side < records_.size(); ++side) {
    outputs_[side].save(records_[side], rows_of(side));
  }
}

results::RowWalk Run::rows_of(std::size_t side) const {
  return [this, side](const results::RowVisitor& visit) {
    results::walk(records_[side])(visit);
    journals_[side].each(visit);
  };
}

std::vector<results::Record>& Run::records() {
  for (std::size_t side = 0; side < records_.size(); ++side) {
    std::exchange(journals_[side], {}).each([&](const results::Row& row) {
      records_[side].rows.push_back(row);
    });
  }
  return records_;
}

void Run::run_jobs(const Jobs& jobs, const std::function<void(std::size_t, results::Row)>& keep) {
  const Progress progress(jobs.size());
  const measure::InterruptWatchdog watchdog([this] { give_up(); });
  session_->run(jobs, {.progress = [&](std::size_t done, const std::string& id) { progress.show(done, id); },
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
      outputs_[side].finish(records_[side], rows_of(side));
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
    journals_[index % sides].put(index / sides, std::move(row));
  });
  save();  // a crash may still come, while cases are measured again or the device is closed
  for (std::size_t side = 0; side < sides; ++side) {
    records_[side].run.complete = journals_[side].size() * sides == jobs_.size();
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
  const Jobs again = jobs_.where([&](Job& job) {
    job.stands_in = !ids.contains(job.id);
    // Rivals lie in different places in any case, and a repeat of those places would repeat their luck.
    const bool can_stand_in = job.on_device() && !job.side && !failed.contains(job.id);
    return !session_->abandoned() && (!job.stands_in || can_stand_in);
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
    const std::size_t rows = records_.front().rows.size() + journals_.front().size();
    note("interrupted; kept " + report::count_text(rows, "finished case"));
    return signal == SIGINT ? ExitCode::kInterrupted : ExitCode::kTerminated;
  }
  bool any_failed = false;
  for (std::size_t side = 0; side < records_.size(); ++side) {
    const results::Run& run = records_[side].run;
    bool any_supported = false;
    std::string first_reason;
    rows_of(side)([&](const results::Row& row) {
      any_supported = any_supported || row.status != results::Status::kUnsupported;
      any_failed = any_failed || results::is_unexpected_failure(run, row);
      first_reason = first_reason.empty() ? row.reason : first_reason;
    });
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
  const bool abandoned = session_->abandoned();
  {
    const measure::InterruptWatchdog watchdog([this] { give_up(); });
    session_.reset();  // so that the validation layer has seen everything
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

}  // namespace vkbench::cli
