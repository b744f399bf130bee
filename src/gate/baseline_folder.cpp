#include "gate/baseline_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "results/identity.h"
#include "results/json.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::gate {
namespace {

namespace fs = std::filesystem;

// Several files cannot be replaced at once. So an update writes all runs into kDraft, and renames that to
// kPending, which from then on is the baseline. It copies them into place, and renames kPending away.
constexpr const char* kDraft = ".draft";
constexpr const char* kPending = ".pending";

std::string run_name(int number) { return fmt::format("run-{}.json", number); }

bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

bool is_json(const fs::path& path) {
  return !is_hidden(path) && lower_case(path.extension().string()) == ".json";
}

/// Gives the errors of the file system as those of a bad file.
template <typename Step>
auto in_folder(const fs::path& folder, const Step& step) {
  try {
    return step();
  } catch (const fs::filesystem_error& error) {
    throw UsageError(
        fmt::format("cannot use the folder \"{}\": {}", folder.string(), error.code().message()));
  }
}

std::set<fs::path> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

/// The runs in `folder` that `baseline` wrote, in order, each with its number in `baseline_run`.
std::vector<Record> own_runs(const fs::path& folder) {
  std::map<int, Record> named;
  for (const fs::path& file : entries_of(folder)) {
    const std::string name = file.filename().string();
    const int number = name.starts_with("run-") ? static_cast<int>(std::strtol(&name[4], nullptr, 10)) : 0;
    if (number > 0 && name == run_name(number) && fs::is_regular_file(file)) {
      named.emplace(number, results::read_record(file));
    }
  }
  // A copy under another number is the user's.
  const auto is_marked = [](const auto& run) { return run.second.run.baseline_run == run.first; };
  // Earlier versions marked nothing. They wrote the runs from 1 on, all alike, into the device's own folder.
  const auto is_like_first = [&](const Record& record) {
    const Record& first = named.at(1);
    return record.run.id_version == 1 && !record.run.scenario.empty() &&
           record.run.scenario == first.run.scenario && record.run.label == first.run.label &&
           record.tool.commit == first.tool.commit &&
           same_file(folder, folder / ".." / results::device_key(record.device));
  };
  if (std::ranges::none_of(named, is_marked)) {
    for (int number = 1; named.contains(number) && is_like_first(named.at(number)); ++number) {
      named.at(number).run.baseline_run = number;
    }
  }
  std::vector<Record> runs;
  for (auto& run : named) {
    if (is_marked(run)) {
      runs.push_back(std::move(run.second));
    }
  }
  return runs;
}

/// The runs that `baseline` wrote, or else every result.
std::vector<SavedRun> read_one_folder(const fs::path& folder) {
  const FolderLock lock(folder);
  std::vector<SavedRun> found;
  for (Record& run : own_runs(fs::exists(folder / kPending) ? folder / kPending : folder)) {
    found.push_back({.path = folder / run_name(run.run.baseline_run), .record = std::move(run)});
  }
  if (!found.empty()) {
    return found;
  }
  for (const fs::path& file : entries_of(folder)) {
    if (is_json(file) && fs::is_regular_file(file)) {
      found.push_back({.path = file, .record = results::read_record(file)});
      found.back().record.run.baseline_run = 0;
    }
  }
  return found;
}

/// Can be cut short and begun again.
void complete_update(const fs::path& folder) {
  fs::remove_all(folder / kDraft);
  const fs::path pending = folder / kPending;
  if (!fs::exists(pending)) {
    return;
  }
  // NAME.remove stands for a run that has no successor.
  for (const fs::path& file : entries_of(pending)) {
    if (is_json(file)) {
      write_file(folder / file.filename(), read_file(file, results::kLargestFile));
    } else {
      fs::remove(folder / file.stem());
    }
  }
  fs::rename(pending, folder / kDraft);
  fs::remove_all(folder / kDraft);
}

}  // namespace

std::vector<SavedRun> read_baseline_folder(const fs::path& folder) {
  std::vector<SavedRun> all = in_folder(folder, [&] {
    std::vector<SavedRun> found = read_one_folder(folder);
    for (const fs::path& below : entries_of(folder)) {
      if (is_hidden(below) || !fs::is_directory(below)) {
        continue;
      }
      for (SavedRun& run : read_one_folder(below)) {
        if (below.filename() != results::device_key(run.record.device)) {
          run.record.run.baseline_run = 0;  // the user's copy of a device's folder
        }
        found.push_back(std::move(run));
      }
    }
    return found;
  });
  std::set<std::string> devices;
  for (const SavedRun& run : all) {
    if (run.record.run.baseline_run > 0) {
      devices.insert(results::device_key(run.record.device));
    }
  }
  std::erase_if(all, [&](const SavedRun& run) {
    return run.record.run.baseline_run == 0 && devices.contains(results::device_key(run.record.device));
  });
  return all;
}

bool is_in_baseline_folder(const fs::path& file, const fs::path& folder) {
  const fs::path target = link_target(file);
  const fs::path parent = target.parent_path();
  return is_json(target) &&
         (same_file(parent, folder) || (!is_hidden(parent) && same_file(parent.parent_path(), folder)));
}

DeviceBaseline::DeviceBaseline(fs::path folder) : folder_(std::move(folder)), lock_(folder_) {
  in_folder(folder_, [&] {
    complete_update(folder_);
    runs_ = own_runs(folder_);
  });
}

std::size_t DeviceBaseline::update(std::vector<Record> fresh) && {
  results::CurrentIds current;
  current.add(fresh.front());
  std::set<std::string> measured;
  for (const Row& row : fresh.front().rows) {
    measured.insert(lower_case(row.id));
  }
  std::set<std::string> kept;
  std::set<int> vacated;
  for (Record& old : runs_) {
    current.apply_to(old);
    std::erase_if(old.rows, [&](const Row& row) { return measured.contains(lower_case(row.id)); });
    for (const Row& row : old.rows) {
      kept.insert(row.id);
    }
    if (old.rows.empty()) {
      vacated.insert(old.run.baseline_run);
    }
  }
  std::erase_if(runs_, [](const Record& old) { return old.rows.empty(); });

  in_folder(folder_, [&] {
    int number = 0;
    for (Record& run : fresh) {
      do {
        run.run.baseline_run = ++number;
      } while (vacated.erase(number) == 0 && fs::exists(fs::symlink_status(folder_ / run_name(number))));
      runs_.push_back(std::move(run));
    }
    const fs::path draft = folder_ / kDraft;
    fs::create_directory(draft);
    for (const Record& run : runs_) {
      check_writable(folder_ / run_name(run.run.baseline_run));
      write_file(draft / run_name(run.run.baseline_run), results::to_json(run));
    }
    for (const int surplus : vacated) {
      write_file(draft / (run_name(surplus) + ".remove"), "");
    }
    fs::rename(draft, folder_ / kPending);
    complete_update(folder_);
  });
  return kept.size();
}

}  // namespace vkbench::gate
