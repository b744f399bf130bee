#include "cli/measuring.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <iostream>

#include "cli/device_flags.h"
#include "cli/gate.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/result_commands.h"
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
  Paths files = joined<std::filesystem::path>({driver_files(settings), baseline_files(settings)});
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

bool is_gated(const Settings& settings) {
  const std::vector<Option> options = gate_options();
  return std::any_of(options.begin(), options.end(),
                     [&](const Option& option) { return settings.has(option.name); });
}

/// The constructor refuses whatever is wrong with the flags and files, before any device is looked for.
class Run {
 public:
  Run(std::vector<Job> jobs, const measure::Scenario& scenario, const Settings& settings)
      : settings_(settings),
        inputs_(protected_files(jobs, scenario, settings)),
        outputs_(settings, inputs_),
        jobs_(filtered(std::move(jobs), settings)),
        device_options_(parse_device_options(settings)),
        record_{.tool = tool_version(),
                .run = {.started = utc_now(),
                        .label = settings.one("label").value_or(""),
                        .scenario = scenario.name,
                        .thresholds = scenario.thresholds,
                        .known_failures = scenario.known_failures},
                .host = measure::describe_host()} {
    if (is_gated(settings)) {
      gate_.emplace(settings, joined<std::filesystem::path>({inputs_, outputs_.files()}));
      // Two nightly builds of a driver can share a cache id, and the gate would then time the older one's
      // code.
      if (settings.has("pipeline-cache") && device_options_.pipelines.cache_folder) {
        throw UsageError("a run with --baseline uses no pipeline cache; leave out --pipeline-cache");
      }
      device_options_.pipelines.cache_folder.reset();
    }
    if (const auto tunings = settings.one("tunings")) {
      take_tunings(jobs_, results::read_record(*tunings));
    }
    if (const auto folder = settings.one("disassembly")) {
      prepare_folder(*folder);
    }
    for (const Job& job : jobs_) {
      device_options_.queues = std::max(device_options_.queues, job.what.argument("queues", 1));
    }
  }

  ExitCode perform() {
    measure::catch_interrupts();
    open_session();
    leave_out_what_does_not_fit(jobs_, *session_);
    if (settings_.is_on("dry-run")) {
      print_ids(jobs_);
      return ExitCode::kDone;
    }
    measure_all();
    const bool abandoned = session_->abandoned();
    session_.reset();  // so that the validation layer has seen everything
    if (abandoned) {
      instance_->abandon();
    }
    outputs_.finish(record_);
    ExitCode code = conclude(record_, instance_ ? instance_->validation_findings() : 0);
    if (gate_ && measure::interrupt_signal() == 0) {
      // Standard output stays one document if it is not a table.
      std::ostream& shown =
          lower_case(settings_.one("format").value_or("table")) == "table" ? std::cout : std::cerr;
      const ExitCode verdict = gate_->conclude(record_, shown << '\n');
      code = code == ExitCode::kDone ? verdict : code;
    }
    if (abandoned) {
      // The driver's own exit handlers could wait for ever.
      std::cout.flush();
      std::_Exit(static_cast<int>(code));
    }
    return code;
  }

 private:
  void open_session() {
    std::optional<gpu::Adapter> adapter;
    if (settings_.has("device") || settings_.has("driver") ||
        std::any_of(jobs_.begin(), jobs_.end(), [](const Job& job) { return job.on_device(); })) {
      instance_.emplace(parse_instance_options(settings_));
      adapter = gpu::choose_adapter(instance_->adapters(), settings_.one("device").value_or(""));
      record_.device = gpu::describe(*adapter);
    }
    session_.emplace(
        adapter, device_options_,
        measure::ShaderOptions{device_options_.pipelines.statistics, settings_.one("disassembly")});
  }

  void measure_all() {
    if (record_.device && record_.device->type == "software") {
      note(record_.device->name +
           " is a software device: it runs on the CPU, and its figures say nothing of a GPU");
    }
    if (gate_ && !settings_.has("tunings")) {
      for (const results::Record& earlier : gate_->baseline(record_.device)) {
        take_tunings(jobs_, earlier);
      }
    }
    // From here on, the files never show an earlier run as if it were this one.
    outputs_.save(record_);
    record_.rows = measure(jobs_, [&](const std::vector<results::Row>& rows) {
      record_.rows = rows;
      outputs_.save(record_);
    });
    record_.run.complete = record_.rows.size() == jobs_.size();
    if (gate_ && record_.run.complete) {
      gate_->settle_doubts(record_, [&](const std::set<std::string>& ids) { return measure_again(ids); });
    }
  }

  std::vector<results::Row> measure_again(const std::set<std::string>& ids) {
    std::vector<Job> doubtful;
    std::copy_if(jobs_.begin(), jobs_.end(), std::back_inserter(doubtful),
                 [&](const Job& job) { return ids.contains(job.id) && !session_->abandoned(); });
    take_tunings(doubtful, record_);
    return measure(doubtful, [](const std::vector<results::Row>& /*rows*/) {});
  }

  std::vector<results::Row> measure(const std::vector<Job>& jobs,
                                    const std::function<void(const std::vector<results::Row>&)>& save) {
    const Progress progress(jobs.size());
    return session_->run(jobs,
                         {[&](std::size_t done, const std::string& id) { progress.show(done, id); }, save});
  }

  const Settings& settings_;
  Paths inputs_;
  Outputs outputs_;
  std::vector<Job> jobs_;
  gpu::DeviceOptions device_options_;
  results::Record record_;
  std::optional<Gate> gate_;
  std::optional<gpu::Instance> instance_;
  std::optional<measure::Session> session_;
};

}  // namespace

std::vector<Option> with_measuring_options(const std::vector<Option>& own) {
  return joined(
      {own,
       {filter_option(),
        {"dry-run", Kind::kSwitch, "", "Check everything, and list the cases that would run on the device"},
        {"tunings", Kind::kValue, "FILE", "Reuse the tunings of a result file"},
        {"label", Kind::kValue, "TEXT", "What reports call this run, in place of the device's name"}},
       output_options(),
       gate_options(),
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
  return Run(std::move(jobs), scenario, settings).perform();
}

}  // namespace vkbench::cli
