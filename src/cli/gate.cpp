#include "cli/gate.h"

#include <algorithm>

#include "report/machine_formats.h"
#include "report/verdict_report.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

void render(const results::Verdict& verdict, const std::string& format, std::ostream& out) {
  if (format == "json") {
    out << report::to_json(verdict);
  } else if (format == "junit") {
    out << report::to_junit(verdict);
  } else {
    write_document(report::describe(verdict), format, out);
  }
}

}  // namespace

std::vector<Option> gate_options() {
  return {{"baseline", Kind::kRepeated, "FILE|FOLDER",
           "Earlier results to check against; several pool their noise"},
          {"threshold", Kind::kRepeated, "[PATTERN=]PERCENT", "The slowdown to tolerate; default 5%"},
          {"gate-cpu", Kind::kSwitch, "", "Let the CPU variants' times count too"},
          {"expect-driver", Kind::kValue, "TEXT", "Do not pass unless the driver's name contains this"},
          {"verdict", Kind::kRepeated, "[FORMAT:]FILE",
           "Also write the verdict: .md, .json, .xml (JUnit) or .txt"}};
}

std::vector<Format> verdict_formats() {
  return {{"table", ".txt"}, {"markdown", ".md"}, {"json", ".json"}, {"junit", ".xml"}};
}

results::GateRules parse_rules(const Settings& settings) {
  results::GateRules rules{.filters = settings.all("filter"),
                           .expected_driver = settings.one("expect-driver").value_or(""),
                           .gate_cpu = settings.is_on("gate-cpu")};
  for (const std::string& text : settings.all("threshold")) {
    rules.thresholds.push_back(results::parse_threshold(text));
  }
  return rules;
}

ExitCode deliver(const results::Verdict& verdict, const Destinations& destinations, std::ostream& shown) {
  destinations.finish([&](const std::string& format, std::ostream& out) { render(verdict, format, out); },
                      shown);
  return static_cast<ExitCode>(verdict.decision);
}

Paths result_files(const fs::path& folder) {
  Paths files;
  try {
    for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
      const bool hidden = entry->path().filename().string().starts_with('.');
      if (hidden || entry.depth() > 0) {
        entry.disable_recursion_pending();
      }
      if (!hidden && entry->is_regular_file() && lower_case(entry->path().extension().string()) == ".json") {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw UsageError("cannot read the folder \"" + folder.string() + "\": " + error.code().message());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Paths baseline_files(const Settings& settings) {
  Paths files;
  for (const std::string& name : settings.all("baseline")) {
    std::error_code absent;
    for (const fs::path& file : fs::is_directory(name, absent) ? result_files(name) : Paths{name}) {
      // A run that counted twice would make the baseline look quieter than it is.
      if (std::none_of(files.begin(), files.end(),
                       [&](const fs::path& other) { return same_file(file, other); })) {
        files.push_back(file);
      }
    }
  }
  return files;
}

Gate::Gate(const Settings& settings, const Paths& protected_files,
           const std::optional<std::string>& shown_format)
    : rules_(parse_rules(settings)),
      destinations_(verdict_formats(), shown_format, settings.all("verdict"),
                    joined<fs::path>({protected_files, baseline_files(settings)})) {
  const std::vector<std::string> names = settings.all("baseline");
  if (names.empty()) {
    throw UsageError("there is nothing to check against; add --baseline FILE or --baseline FOLDER");
  }
  for (const fs::path& file : baseline_files(settings)) {
    const bool named = std::find(names.begin(), names.end(), file.string()) != names.end();
    (named ? named_ : in_folders_).push_back(results::read_record(file));
  }
}

std::vector<results::Record> Gate::baseline(const std::optional<results::Device>& device) const {
  std::vector<results::Record> records = named_;
  std::copy_if(in_folders_.begin(), in_folders_.end(), std::back_inserter(records),
               [&](const results::Record& record) {
                 return results::device_key(record.device) == results::device_key(device);
               });
  return records;
}

void Gate::settle_doubts(results::Record& run, const results::Remeasure& remeasure) const {
  results::settle_doubts(run, baseline(run.device), rules_, remeasure);
}

ExitCode Gate::conclude(const results::Record& run, std::ostream& shown) const {
  return deliver(results::judge(run, baseline(run.device), rules_), destinations_, shown);
}

}  // namespace vkbench::cli
