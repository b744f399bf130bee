#include "gate/baseline_runs.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "results/identity.h"
#include "results/json.h"
#include "support/error.h"
#include "support/files.h"

namespace vkbench::gate {
namespace {

void refuse_outputs_in(const std::string& folder, const Paths& outputs) {
  for (const std::filesystem::path& output : outputs) {
    if (is_in_baseline_folder(output, folder)) {
      throw UsageError(fmt::format(R"(will not write "{}" into the baseline "{}"; choose another folder)",
                                   output.string(), folder));
    }
  }
}

}  // namespace

BaselineRuns::BaselineRuns(const std::vector<std::string>& names, const Paths& outputs) {
  // A run that counted twice would make the baseline look quieter than it is.
  std::map<std::string, std::size_t> places;
  const auto add = [&](SavedRun saved, bool is_named) {
    const auto [place, is_new] = places.emplace(file_identity(saved.path), entries_.size());
    if (is_new) {
      entries_.push_back({.saved = std::move(saved)});
    }
    entries_[place->second].is_named |= is_named;
  };
  for (const std::string& name : names) {
    if (std::error_code absent; !std::filesystem::is_directory(name, absent)) {
      add({.path = name, .record = results::read_record(name)}, true);
      continue;
    }
    refuse_outputs_in(name, outputs);
    for (SavedRun& saved : read_baseline_folder(name)) {
      add(std::move(saved), false);
    }
  }
}

Paths BaselineRuns::files() const {
  return to_vector(entries_, [](const Entry& entry) { return entry.saved.path; });
}

std::vector<std::string> BaselineRuns::ids() const {
  std::set<std::string> ids;
  for (const Entry& entry : entries_) {
    for (const results::Row& row : entry.saved.record.rows) {
      ids.insert(row.id);
    }
  }
  return {ids.begin(), ids.end()};
}

void BaselineRuns::refuse_own_run(const results::Record& run, const std::string& name) const {
  const auto content = [](results::Record record) {
    record.run.baseline_run = 0;
    return results::to_json(record);
  };
  const std::string own = content(run);
  for (const Entry& entry : entries_) {
    if (entry.saved.record.run.started == run.run.started && content(entry.saved.record) == own) {
      throw UsageError(
          fmt::format(R"("{}" is the same run as the baseline's "{}"; check it against other runs)", name,
                      entry.saved.path.string()));
    }
  }
}

std::vector<results::Record> BaselineRuns::runs_for(const std::optional<results::Device>& device) const {
  const std::string key = results::device_key(device);
  std::vector<results::Record> records;
  for (const Entry& entry : entries_) {
    if (entry.is_named || results::device_key(entry.saved.record.device) == key) {
      records.push_back(entry.saved.record);
    }
  }
  return records;
}

}  // namespace vkbench::gate
