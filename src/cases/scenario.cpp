#include "cases/scenario.h"

#include <algorithm>
#include <set>

#include "cases/expand.h"
#include "cases/options.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/sweep.h"
#include "support/text.h"

namespace vkbench::cases {
namespace {

constexpr std::uint64_t kLargestFile = 4U << 20U;

/// The entry's settings under the overrides that apply to it.
Settings overridden(const Scenario& scenario, const Scenario::Entry& entry, const Settings& overrides) {
  Settings settings = entry.settings;
  const bool has_input = settings.has("input");
  if (scenario.file) {
    settings.folder = scenario.file->parent_path();
  }
  if (overrides.has("runs")) {
    settings.values.erase("max-time");
  }
  const bool has_size = settings.has("size") || (!has_input && !settings.has("variant") &&
                                                 !entry.benchmark->variants.front().sizes.empty());
  for (const Option& option : common_options()) {
    const std::string& name = option.name;
    const bool applies = !contains<std::string>({"variant", "type", "tune"}, name) &&
                         (name != "size" || has_size) && (name != "seed" || !has_input);
    if (overrides.has(name) && applies) {
      settings.values[name] = overrides.all(name);
    }
  }
  if (overrides.has("size") && !overrides.has("fit")) {
    settings.values.erase("fit");
  }
  for (const auto& [pin, lists] : overrides.by_name("tune")) {
    if (const std::string key = tuning_key(pin); contains(tunable_keys(*entry.benchmark, settings), key)) {
      settings.values.erase(option_name(key));
      std::erase_if(settings.named["tune"], [&](const auto& given) {
        return tuning_key(given.first) == key && !overrides.named.at("tune").contains(given.first);
      });
      settings.named["tune"][pin] = lists;
    }
  }
  return settings;
}

/// Keeps the jobs whose `name_of` is among the values of the option.
template <typename NameOf>
void choose(std::vector<Job>& jobs, const Settings& overrides, const std::string& option,
            const NameOf& name_of) {
  std::set<std::string> present;
  std::ranges::transform(jobs, std::inserter(present, present.end()), name_of);
  const std::vector<std::string> chosen = parse_choices(overrides, option, {present.begin(), present.end()});
  std::erase_if(jobs, [&](const Job& job) { return !contains(chosen, name_of(job)); });
}

void refuse_unused_pins(const std::vector<Job>& jobs, const Settings& overrides) {
  for (const auto& [pin, lists] : overrides.by_name("tune")) {
    const std::string key = tuning_key(pin);
    if (std::ranges::none_of(jobs, [&](const Job& job) { return job.what.pins.contains(key); })) {
      throw UsageError("tune: none of the cases has the tuning \"" + key + "\"");
    }
  }
}

void add_paths(const Settings& settings, const std::vector<Option>& options,
               const std::filesystem::path& folder, std::vector<std::string>& paths) {
  for (const Option& option : options) {
    if (option.value == Option::Value::kPath) {
      std::ranges::copy(settings.all(option.name), std::back_inserter(paths));
    }
    for (const auto& [name, lists] : settings.by_name(option.name)) {
      for (const std::string& value : list_values(name, lists, option.value, folder)) {
        if (names_array_file(option.value, value)) {
          paths.push_back(data_file_name(value.substr(value.starts_with('@') ? 1 : 0)));
        }
      }
    }
    if (settings.groups.contains(option.name)) {
      for (const Settings& group : settings.groups.at(option.name)) {
        add_paths(group, option.members, folder, paths);
      }
    }
  }
}

}  // namespace

std::vector<std::string> named_paths(const Scenario& scenario) {
  std::vector<std::string> paths;
  for (const Scenario::Entry& entry : scenario.entries) {
    add_paths(entry.settings, options_of(*entry.benchmark), scenario.file.value_or("").parent_path(), paths);
  }
  return paths;
}

Scenario load_scenario(const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const auto& [name, text] : built_in_scenarios()) {
    if (name == lower_case(name_or_path)) {
      return parse_scenario(text, name);
    }
    names.push_back(name);
  }
  const std::filesystem::path path(name_or_path);
  if (std::error_code absent; path == path.stem() && !std::filesystem::exists(path, absent)) {
    throw UsageError("no scenario or file is named \"" + name_or_path + "\"; " +
                     suggest(name_or_path, names));
  }
  Scenario scenario = parse_scenario(read_file(path, kLargestFile), name_or_path);
  scenario.name = path.stem().string();
  scenario.file = path;
  return scenario;
}

std::vector<Job> expand(const Scenario& scenario, const Settings& overrides) {
  parse_method(overrides);  // so that a bad flag is not blamed on the scenario
  const bool may_collide = overrides.has("size") || overrides.has("cache") || overrides.has("tune");
  std::vector<Job> jobs;
  std::set<std::string> ids;
  std::size_t expanded = 0;
  for (const Scenario::Entry& entry : scenario.entries) {
    at(entry.place, [&] {
      for (Job& job : expand(*entry.benchmark, overridden(scenario, entry, overrides))) {
        limit_cases(++expanded);
        if (ids.insert(lower_case(job.id)).second) {
          jobs.push_back(std::move(job));
        } else if (!may_collide) {
          throw UsageError("the case " + job.id + " is in an earlier entry too");
        }
      }
    });
  }
  // Thresholds are written for the scenario's own cases, which flags may have replaced.
  if (std::ranges::any_of(scenario.thresholds, [](const auto& rule) { return rule.pattern != "*"; })) {
    std::vector<std::string> known = to_vector(jobs, &Job::id);
    for (std::size_t i = 0; may_collide && i < scenario.entries.size(); ++i) {
      const Scenario::Entry& entry = scenario.entries[i];
      at(entry.place, [&] {
        std::ranges::transform(expand(*entry.benchmark, overridden(scenario, entry, {})),
                               std::back_inserter(known), &Job::id);
      });
    }
    at("scenario \"" + scenario.name + '"', [&] { results::require_matches(scenario.thresholds, known); });
  }
  choose(jobs, overrides, "variant", [](const Job& job) { return job.what.variant->name; });
  choose(jobs, overrides, "type", [](const Job& job) { return std::string(job.what.type.name); });
  refuse_unused_pins(jobs, overrides);
  return jobs;
}

}  // namespace vkbench::cases
