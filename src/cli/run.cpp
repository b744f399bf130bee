#include "cli/run.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "cli/device_flags.h"
#include "cli/gate.h"
#include "cli/progress.h"
#include "cli/version.h"
#include "gpu/description.h"
#include "gpu/selection.h"
#include "measure/host.h"
#include "measure/interrupt.h"
#include "report/units.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using measure::Job;

void note(const std::string& line) { std::cerr << "vkbench: " << line << '\n'; }

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

/// The files that no report may overwrite. Checks that the dump does not, and that it can be written.
Paths protected_files(const Request& request) {
  const Settings& settings = request.settings;
  std::set<std::filesystem::path> inputs;
  for (const Job& job : request.jobs) {
    inputs.insert(job.what.files.begin(), job.what.files.end());
  }
  Paths files = joined<std::filesystem::path>(
      {driver_files(settings), baseline_files(settings), {inputs.begin(), inputs.end()}});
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

void leave_out_what_does_not_fit(std::vector<Job>& jobs, const measure::Session& session) {
  std::set<std::string> too_large;
  for (const Job& job : jobs) {
    if (job.only_if_it_fits && !session.fits(job)) {
      too_large.insert(job.id);
    }
  }
  std::erase_if(jobs, [&](const Job& job) { return too_large.contains(job.id); });
  if (jobs.empty()) {
    throw NoDevice("none of the cases fits this device; ask for a smaller --size");
  }
  if (!too_large.empty()) {
    note("left out " + report::count_text(too_large.size(), "case") +
         " too large for this device or for a CPU; --size runs any size");
  }
}

ExitCode conclude(const std::vector<results::Record>& records, int validation_findings) {
  const results::Record& first = records.front();
  if (const int signal = measure::interrupt_signal(); signal != 0) {
    note("interrupted; kept " + report::count_text(first.rows.size(), "finished case"));
    return signal == SIGINT ? ExitCode::kInterrupted : ExitCode::kTerminated;
  }
  for (const results::Record& record : records) {
    const auto is_unsupported = [](const results::Row& row) {
      return row.status == results::Status::kUnsupported;
    };
    if (record.run.complete && std::all_of(record.rows.begin(), record.rows.end(), is_unsupported)) {
      note("none of the cases can run: " + record.rows.front().reason);
      return ExitCode::kNoDevice;
    }
  }
  if (validation_findings > 0) {
    note("the validation layer made " + report::count_text(validation_findings, "finding"));
    return ExitCode::kBroken;
  }
  if (!first.run.complete || !records.back().run.complete) {
    note("the device hung, so the remaining cases were not run");
    return ExitCode::kBroken;
  }
  if (std::any_of(records.begin(), records.end(), results::has_unexpected_failure)) {
    note("a case failed or gave wrong output; its row has the reason");
    return ExitCode::kBroken;
  }
  return ExitCode::kDone;
}

void refuse_idle_flags(const std::vector<Job>& jobs, const Settings& settings) {
  const auto none_is = [&](benchmarks::Protocol protocol) {
    return std::none_of(jobs.begin(), jobs.end(), [&](const Job& job) { return job.protocol() == protocol; });
  };
  if (!none_is(benchmarks::Protocol::kDeviceTime)) {
    return;
  }
  const bool asks_for_gpu = jobs.front().method.timer == measure::Timer::kGpu;
  refuse_any(settings, {{"phases"}, {asks_for_gpu ? "timer" : ""}},
             "all of these cases are timed by the host");
  if (none_is(benchmarks::Protocol::kLaunches)) {
    refuse_any(settings, joined({work_options(), {{"tunings"}}}), "all of these cases run on the CPU");
  }
}

}  // namespace

std::vector<Job> filtered(std::vector<Job> jobs, const Settings& settings) {
  const std::string example = jobs.front().id;
  const std::vector<std::string> filters = settings.all("filter");
  std::erase_if(jobs, [&](const Job& job) { return !results::selected(filters, job.id); });
  if (jobs.empty()) {
    throw UsageError("--filter " + join(filters) + " matches no case; their ids are like " + example);
  }
  return jobs;
}

void print_ids(const std::vector<Job>& jobs) {
  for (const Job& job : jobs) {
    if (job.side != 1) {
      std::cout << job.id << '\n';
    }
  }
}

Run::Run(std::vector<Request> sides, bool is_judged)
    : device_options_(parse_device_options(sides.front().settings)) {
  for (const Request& side : sides) {
    files_ = joined<std::filesystem::path>({files_, protected_files(side)});
  }
  for (Request& side : sides) {
    const Settings& settings = sides_.emplace_back(side.settings);
    files_ = joined<std::filesystem::path>({files_, outputs_.emplace_back(settings, files_).files()});
    side.jobs = filtered(std::move(side.jobs), settings);
    refuse_idle_flags(side.jobs, settings);
    records_.push_back({.tool = tool_version(),
                        .run = {.started = utc_now(),
                                .label = settings.one("label").value_or(""),
                                .scenario = side.scenario.name,
                                .thresholds = side.scenario.thresholds,
                                .known_failures = side.scenario.known_failures},
                        .host = measure::describe_host()});
  }
  jobs_.reserve(sides.size() * sides.front().jobs.size());
  for (std::size_t i = 0; i < sides.front().jobs.size(); ++i) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      Job& job = jobs_.emplace_back(std::move(sides[side].jobs.at(i)));
      job.side = sides.size() > 1 ? std::optional(side) : std::nullopt;
      device_options_.queues = std::max(device_options_.queues, job.what.argument("queues", 1));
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
    take_tunings(results::read_record(*settings.one("tunings")), side);
  }
  if (const auto folder = settings.one("disassembly")) {
    prepare_folder(*folder);
  }
}

bool Run::open() {
  measure::catch_interrupts();
  const Settings& first = sides_.front();
  std::vector<gpu::Adapter> adapters;
  const bool needs_device =
      first.has("device") || first.has("driver") ||
      std::any_of(jobs_.begin(), jobs_.end(), [](const Job& job) { return job.on_device(); });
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

void Run::take_tunings(const results::Record& earlier, std::size_t side) {
  std::map<std::string, const results::Row*> rows;
  for (const results::Row& row : earlier.rows) {
    rows[row.id] = &row;
  }
  for (Job& job : jobs_) {
    if (const auto row = rows.find(job.id);
        job.side.value_or(0) == side && row != rows.end() && row->second->status == results::Status::kOk) {
      job.earlier_tuning = row->second->tuning;
    }
  }
}

void Run::save() const {
  for (std::size_t side = 0; side < records_.size(); ++side) {
    outputs_[side].save(records_[side]);
  }
}

void Run::measure() {
  // From here on, the files never show an earlier run as if it were this one.
  save();
  measure(jobs_, records_, [&] { save(); });
  save();  // a crash may still come, while cases are measured again or the device is closed
  for (results::Record& record : records_) {
    record.run.complete = record.rows.size() * records_.size() == jobs_.size();
  }
}

std::vector<results::Record> Run::measure_again(const std::set<std::string>& ids) {
  for (std::size_t side = 0; side < records_.size(); ++side) {
    take_tunings(records_[side], side);
  }
  std::vector<Job> doubtful;
  std::copy_if(jobs_.begin(), jobs_.end(), std::back_inserter(doubtful),
               [&](const Job& job) { return ids.contains(job.id) && !session_->abandoned(); });
  std::vector<results::Record> fresh(records_.size());
  measure(doubtful, fresh, [] {});
  return fresh;
}

void Run::measure(const std::vector<Job>& jobs, std::span<results::Record> records,
                  const std::function<void()>& save) {
  const Progress progress(jobs.size());
  session_->run(jobs, records,
                {[&](std::size_t done, const std::string& id) { progress.show(done, id); }, save});
}

ExitCode Run::finish(const std::function<ExitCode()>& judge) {
  const bool abandoned = session_->abandoned();
  session_.reset();            // so that the validation layer has seen everything
  jobs_ = std::vector<Job>();  // makes room for the reports
  int findings = 0;
  for (gpu::Instance& instance : instances_) {
    findings += instance.validation_findings();
    if (abandoned) {
      instance.abandon();
    }
  }
  for (std::size_t side = 0; side < records_.size(); ++side) {
    outputs_[side].finish(records_[side]);
  }
  ExitCode code = conclude(records_, findings);
  if (measure::interrupt_signal() == 0) {
    const ExitCode verdict = judge();
    code = code == ExitCode::kDone ? verdict : code;
  }
  if (abandoned) {
    // The driver's own exit handlers could wait for ever.
    std::cout.flush();
    std::_Exit(static_cast<int>(code));
  }
  return code;
}

}  // namespace vkbench::cli
