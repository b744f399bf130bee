#include <algorithm>
#include <iostream>
#include <random>

#include "cli/baseline_process.h"
#include "cli/gate.h"
#include "cli/result_commands.h"
#include "report/units.h"
#include "report/verdict_report.h"
#include "results/identity.h"
#include "results/json.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

/// The flags that go to `run` as they are.
std::vector<Option> forwarded_options() {
  return {filter_option(),
          {"device", Kind::kValue, "DEVICE", "As for run", "-d"},
          {"driver", Kind::kValue, "MANIFEST", "As for run"},
          {"timer", Kind::kValue, "gpu|wall", "As for run"},
          {"max-time", Kind::kValue, "SECONDS", "As for run"},
          {"label", Kind::kValue, "TEXT", "As for run"}};
}

/// A hidden folder for the new runs, so that the old baseline stands until all of them have succeeded.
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
ExitCode run_once(const Settings& settings, const fs::path& output, const std::optional<fs::path>& tunings) {
  std::vector<std::string> arguments{"run", "--format=none", "--pipeline-cache=off",
                                     "--output=json:" + output.string()};
  for (const Option& option : forwarded_options()) {
    for (const std::string& value : settings.all(option.name)) {
      arguments.insert(arguments.end(), {"--" + option.name, value});
    }
  }
  if (tunings) {
    arguments.push_back("--tunings=" + tunings->string());
  }
  arguments.push_back(settings.one("scenario").value_or("ci"));
  const int code = run_again(arguments);
  if (code != 0) {
    std::cerr << "vkbench: a run ended with exit code " << code << ", so no baseline was written\n";
  }
  return static_cast<ExitCode>(code);
}

Paths earlier_runs(const fs::path& home, bool updating) {
  Paths runs = fs::is_directory(home) ? result_files(home) : Paths{};
  std::erase_if(runs, [](const fs::path& file) { return !file.filename().string().starts_with("run-"); });
  if (updating && runs.empty()) {
    throw UsageError("\"" + home.string() + "\" has no baseline to update; use baseline create");
  }
  if (!updating && !runs.empty()) {
    throw UsageError("\"" + home.string() + "\" already has a baseline; use baseline update");
  }
  return runs;
}

/// Moves `fresh` into `home` in place of `earlier`, and shows what that accepts.
void install(const Paths& fresh, const Paths& earlier, const fs::path& home) {
  if (!earlier.empty()) {
    std::vector<results::Record> old(earlier.size());
    std::transform(earlier.begin(), earlier.end(), old.begin(), results::read_record);
    report::Document changes = report::describe(results::judge(results::read_record(fresh.back()), old, {}));
    changes.title = "The new baseline's last run against the old baseline";
    write_document(changes, "table", std::cout);
    std::cout << '\n';
  }
  fs::create_directories(home);
  Paths surplus = earlier;
  for (const fs::path& file : fresh) {
    fs::rename(file, home / file.filename());
    std::erase(surplus, home / file.filename());
  }
  for (const fs::path& file : surplus) {
    fs::remove(file);
  }
  std::cout << "Wrote a baseline of " << report::count_text(fresh.size(), "run") << " to " << home.string()
            << '\n';
}

ExitCode baseline(const Settings& settings) {
  const std::string action = lower_case(settings.one("action").value_or(""));
  if (action != "create" && action != "update") {
    throw UsageError("unknown action \"" + action + "\"; " + suggest(action, {"create", "update"}));
  }
  if (action == "create") {
    refuse_any(settings, {{"retune"}}, "a new baseline is always tuned afresh");
  }
  const std::uint64_t processes = parse_count("processes", settings.one("processes").value_or("15"), {1, 99});
  const fs::path folder = settings.one("baseline").value_or("baselines");
  const Staging staging(folder);

  // The first run finds the device and tunes. It is not kept, since the runs to be checked will not tune.
  std::cerr << "vkbench: tuning\n";
  fs::path tunings = staging.path / "tuning.json";
  if (const ExitCode code = run_once(settings, tunings, std::nullopt); code != ExitCode::kDone) {
    return code;
  }
  const fs::path home = folder / results::device_key(results::read_record(tunings).device);
  const Paths earlier = earlier_runs(home, action == "update");
  if (!earlier.empty() && !settings.is_on("retune")) {
    tunings = earlier.front();
  }
  Paths fresh;
  for (std::uint64_t i = 1; i <= processes; ++i) {
    std::cerr << "vkbench: run " << i << " of " << processes << '\n';
    fresh.push_back(staging.path / ("run-" + std::to_string(i) + ".json"));
    if (const ExitCode code = run_once(settings, fresh.back(), tunings); code != ExitCode::kDone) {
      return code;
    }
    tunings = fresh.front();  // it also has the cases that the old baseline lacks
  }
  install(fresh, earlier, home);
  return ExitCode::kDone;
}

}  // namespace

Command baseline_command() {
  return {"baseline", "Create or update this device's baseline, from several runs",
          "vkbench baseline create ci --baseline baselines",
          joined({{{"action", Kind::kArgument, "create|update", "Only update replaces a baseline"},
                   {"scenario", Kind::kArgument, "SCENARIO", "A built-in name or a JSON file; default ci"},
                   {"baseline", Kind::kValue, "FOLDER", "Holds a folder for each device; default baselines"},
                   {"processes", Kind::kValue, "N", "Runs to keep, each in a process of its own; default 15"},
                   {"retune", Kind::kSwitch, "", "On update, tune afresh and drop the old tunings"}},
                  forwarded_options()}),
          baseline};
}

}  // namespace vkbench::cli
