#include "cli/measuring.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "cli/device_flags.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/version.h"
#include "gpu/description.h"
#include "gpu/selection.h"
#include "measure/host.h"
#include "measure/interrupt.h"
#include "measure/session.h"
#include "report/units.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using Kind = Option::Kind;
using measure::Job;

void note(const std::string& line) { std::cerr << "vkbench: " << line << '\n'; }

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

/// The files that no report may overwrite. Checks that the dump does not, and that it can be written.
Paths protected_files(const std::vector<Job>& jobs, const measure::Scenario& scenario,
                      const Settings& settings) {
  std::set<std::filesystem::path> inputs;
  for (const Job& job : jobs) {
    if (job.what.input) {
      inputs.insert(*job.what.input);
    }
  }
  Paths files = driver_files(settings);
  files.insert(files.end(), inputs.begin(), inputs.end());
  if (scenario.file) {
    files.push_back(*scenario.file);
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

void take_tunings(std::vector<Job>& jobs, const results::Record& earlier) {
  std::map<std::string, const results::Row*> rows;
  for (const results::Row& row : earlier.rows) {
    rows[row.id] = &row;
  }
  for (Job& job : jobs) {
    if (const auto row = rows.find(job.id);
        row != rows.end() && row->second->status == results::Status::kOk) {
      job.earlier_tuning = row->second->tuning;
    }
  }
}

measure::Session open_session(const std::optional<gpu::Adapter>& adapter, const std::vector<Job>& jobs,
                              const Settings& settings) {
  gpu::DeviceOptions options = parse_device_options(settings);
  for (const Job& job : jobs) {
    options.queues = std::max(options.queues, job.what.argument("queues", 1));
  }
  if (const auto folder = settings.one("disassembly")) {
    prepare_folder(*folder);
  }
  return {adapter, options, {options.pipelines.statistics, settings.one("disassembly")}};
}

void leave_out_what_does_not_fit(std::vector<Job>& jobs, const measure::Session& session) {
  const std::size_t dropped =
      std::erase_if(jobs, [&](const Job& job) { return job.only_if_it_fits && !session.fits(job); });
  if (jobs.empty()) {
    throw NoDevice("none of the cases fits this device; ask for a smaller --size");
  }
  if (dropped > 0) {
    note("left out " + report::count_text(dropped, "case") +
         " too large for this device or for a CPU; --size runs any size");
  }
}

ExitCode conclude(const results::Record& record, int validation_findings) {
  if (const int signal = measure::interrupt_signal(); signal != 0) {
    note("interrupted; kept " + report::count_text(record.rows.size(), "finished case"));
    return signal == SIGINT ? ExitCode::kInterrupted : ExitCode::kTerminated;
  }
  const auto is_unsupported = [](const results::Row& row) {
    return row.status == results::Status::kUnsupported;
  };
  if (std::all_of(record.rows.begin(), record.rows.end(), is_unsupported)) {
    note("none of the cases can run: " + record.rows.front().reason);
    return ExitCode::kNoDevice;
  }
  if (validation_findings > 0) {
    note("the validation layer made " + report::count_text(validation_findings, "finding"));
    return ExitCode::kBroken;
  }
  if (!record.run.complete) {
    note("the device hung, so the remaining cases were not run");
    return ExitCode::kBroken;
  }
  if (results::has_unexpected_failure(record)) {
    note("a case failed or gave wrong output; its row has the reason");
    return ExitCode::kBroken;
  }
  return ExitCode::kDone;
}

}  // namespace

std::vector<Option> with_measuring_options(const std::vector<Option>& own) {
  return joined(
      {own,
       {{"filter", Kind::kRepeated, "PATTERN", "Only the cases whose id matches; !PATTERN leaves out"},
        {"dry-run", Kind::kSwitch, "", "Check everything, and list the cases that would run on the device"},
        {"tunings", Kind::kValue, "FILE", "Reuse the tunings of a result file"},
        {"label", Kind::kValue, "TEXT", "What reports call this run, in place of the device's name"}},
       output_options(),
       device_options()});
}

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
    std::cout << job.id << '\n';
  }
}

ExitCode measure_jobs(std::vector<Job> jobs, const measure::Scenario& scenario, const Settings& settings) {
  const Outputs outputs(settings, protected_files(jobs, scenario, settings));
  jobs = filtered(std::move(jobs), settings);
  if (const auto tunings = settings.one("tunings")) {
    take_tunings(jobs, results::read_record(*tunings));
  }
  parse_device_options(settings);  // a bad flag is reported before a missing device

  results::Record record{.tool = tool_version(),
                         .run = {.started = utc_now(),
                                 .label = settings.one("label").value_or(""),
                                 .scenario = scenario.name,
                                 .thresholds = scenario.thresholds,
                                 .known_failures = scenario.known_failures},
                         .host = measure::describe_host()};
  measure::catch_interrupts();
  std::optional<gpu::Instance> instance;
  std::optional<gpu::Adapter> adapter;
  if (settings.has("device") || settings.has("driver") ||
      std::any_of(jobs.begin(), jobs.end(), [](const Job& job) { return job.on_device(); })) {
    instance.emplace(parse_instance_options(settings));
    adapter = gpu::choose_adapter(instance->adapters(), settings.one("device").value_or(""));
    record.device = gpu::describe(*adapter);
  }

  bool abandoned = false;
  {
    measure::Session session = open_session(adapter, jobs, settings);
    leave_out_what_does_not_fit(jobs, session);
    if (settings.is_on("dry-run")) {
      print_ids(jobs);
      return ExitCode::kDone;
    }
    if (adapter && adapter->is_software()) {
      note(adapter->name() +
           " is a software device: it runs on the CPU, and its figures say nothing of a GPU");
    }
    // From here on, the files never show an earlier run as if it were this one.
    outputs.save(record);
    const Progress progress(jobs.size());
    record.rows = session.run(
        jobs, {.progress = [&](std::size_t done, const std::string& id) { progress.show(done, id); },
               .save =
                   [&](const std::vector<results::Row>& rows) {
                     record.rows = rows;
                     outputs.save(record);
                   }});
    abandoned = session.abandoned();
  }
  record.run.complete = record.rows.size() == jobs.size();
  if (abandoned) {
    instance->abandon();
  }
  outputs.finish(record);
  const ExitCode code = conclude(record, instance ? instance->validation_findings() : 0);
  if (abandoned) {
    // The driver's own exit handlers could wait for ever.
    std::cout.flush();
    std::_Exit(static_cast<int>(code));
  }
  return code;
}

}  // namespace vkbench::cli
