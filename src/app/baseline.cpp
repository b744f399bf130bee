#include "app/baseline.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <set>

#include "app/outputs.h"
#include "app/subprocess.h"

#include "gate/baseline_folder.h"
#include "measure/interrupt.h"
#include "report/units.h"
#include "report/verdict_report.h"
#include "results/identity.h"
#include "results/json.h"
#include "support/error.h"
#include "support/files.h"

#include "support/text.h"

namespace vkbench::app {
namespace {

namespace fs = std::filesystem;

/// A hidden folder for the output of the runs.
struct Staging {
  explicit Staging(const fs::path& parent)
      : path(parent / (".new-" + std::to_string(std::random_device{}()))) {
    std::error_code error;
    if (!fs::create_directories(path, error)) {
      throw UsageError("cannot write in \"" + parent.string() + "\": " + error.message());
    }
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

/// `run` exits with 0 only if it is complete and nothing failed unexpectedly.
ExitCode run_once(const BaselineOptions& options, const fs::path& output,
                  const std::optional<fs::path>& tunings) {
  std::vector<std::string> arguments{"run", "--format=none", "--pipeline-cache=off",
                                     "--output=json:" + output.string()};

  if (tunings) {
    arguments.push_back("--tunings=" + tunings->string());
  }
  std::ranges::copy(options.run_arguments, std::back_inserter(arguments));
  const int code = run_again(arguments);
  if (code != 0) {
    std::cerr << "vkbench: a run ended with exit code " << code << ", so no baseline was written\n";
  }
  return static_cast<ExitCode>(code);
}

void require_fitting_action(const gate::DeviceBaseline& earlier, const fs::path& home, bool updating) {
  if (updating && earlier.runs().empty()) {
    throw UsageError("\"" + home.string() + "\" has no baseline to update; use baseline create");
  }
  if (!updating && !earlier.runs().empty()) {
    throw UsageError("\"" + home.string() + "\" already has a baseline; use baseline update");
  }
}

/// The runs of `earlier`, with the ids of `run` and only its cases.
std::vector<results::Record> same_cases(const gate::DeviceBaseline& earlier, const results::Record& run) {
  results::CurrentIds current;
  current.add(run);
  std::set<std::string> ids;
  for (const results::Row& row : run.rows) {
    ids.insert(lower_case(row.id));
  }
  std::vector<results::Record> runs = earlier.runs();
  for (results::Record& old : runs) {
    current.apply_to(old);
    std::erase_if(old.rows, [&](const results::Row& row) { return !ids.contains(lower_case(row.id)); });
  }
  std::erase_if(runs, [](const results::Record& old) { return old.rows.empty(); });
  return runs;
}

/// Gives each case of `run` the tuning of its first run in the baseline.
void keep_tunings(results::Record& run, const gate::DeviceBaseline& earlier) {
  std::map<std::string, results::Tuning> tunings;
  for (const results::Record& old : same_cases(earlier, run)) {
    for (const results::Row& row : old.rows) {
      if (row.seconds) {
        tunings.emplace(lower_case(row.id), row.tuning);
      }
    }
  }
  for (results::Row& row : run.rows) {
    row.tuning = tunings.try_emplace(lower_case(row.id), row.tuning).first->second;
  }
}

/// Puts `fresh` into `home`, and shows what that has accepted.
void install(const std::vector<results::Record>& fresh, const fs::path& home, bool updating) {
  std::vector<results::Record> replaced;
  std::size_t kept = 0;
  {
    // Read again, since another process may have changed it while these runs were made.
    gate::DeviceBaseline earlier(home);
    require_fitting_action(earlier, home, updating);
    replaced = same_cases(earlier, fresh.back());
    kept = std::move(earlier).update(fresh);
  }
  if (!replaced.empty()) {
    report::Document changes = report::describe(gate::judge(fresh.back(), replaced, {}));
    changes.title = "The new baseline's last run against the old baseline";
    write_document(changes, "table", std::cout);
    std::cout << '\n';
  }
  std::cout << "Wrote a baseline of " << report::count_text(fresh.size(), "run") << " to " << home.string()
            << (kept > 0 ? ", and kept " + report::count_text(kept, "other case") : "") << '\n';
}

}  // namespace

ExitCode write_baseline(const BaselineOptions& options) {
  measure::catch_interrupts();
  const Staging staging(options.folder);

  // The first run finds the device and tunes. It is not kept, since the runs to be checked will not tune.
  std::cerr << "vkbench: tuning\n";
  const fs::path output = staging.path / "output";
  const fs::path tunings = staging.path / "tunings";
  if (const ExitCode code = run_once(options, output, std::nullopt); code != ExitCode::kDone) {
    return code;
  }
  results::Record tuned = results::read_record(output);
  const fs::path home = options.folder / results::device_key(tuned.device);
  prepare_folder(home);
  {
    const gate::DeviceBaseline earlier(home);
    require_fitting_action(earlier, home, options.update);
    if (!options.retune) {
      keep_tunings(tuned, earlier);
    }
  }
  const bool has_tunings = !std::ranges::all_of(tuned.rows, &results::Row::on_cpu);
  std::vector<results::Record> fresh;
  for (std::uint64_t i = 1; i <= options.processes; ++i) {
    std::cerr << "vkbench: run " << i << " of " << options.processes << '\n';
    // The first of these has tuned afresh where an old tuning could not run.
    write_file(tunings, results::to_json(fresh.empty() ? tuned : fresh.front()));
    if (const ExitCode code = run_once(options, output, has_tunings ? std::optional(tunings) : std::nullopt);
        code != ExitCode::kDone) {
      return code;
    }
    fresh.push_back(results::read_record(output));
  }
  install(fresh, home, options.update);
  return ExitCode::kDone;
}

}  // namespace vkbench::app
