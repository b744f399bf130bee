#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "cases/options.h"
#include "cases/scenario.h"
#include "results/json_parse.h"
#include "results/pattern.h"
#include "suites/registry.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::cases {
namespace {

using Json = nlohmann::json;
using Kind = Option::Kind;

void expect(bool holds, const Json& value, const std::string& kind) {
  if (!holds) {
    throw UsageError("expected " + kind + ", but found a JSON " + value.type_name());
  }
}

/// Numbers and switches are turned into the text that a flag would have.
std::string text_of(const Json& value) {
  expect(value.is_primitive() && !value.is_null(), value, "text or a number");
  if (value.is_string()) {
    return value.get<std::string>();
  }
  const double number = value.is_number_float() ? value.get<double>() : 0.5;
  const bool whole = number == std::floor(number) && number >= 0 && number < 0x1p53;
  return whole ? std::to_string(value.get<std::uint64_t>()) : value.dump();
}

std::vector<std::string> texts_of(const Json& value) {
  if (!value.is_array()) {
    return {text_of(value)};
  }
  if (value.empty()) {
    throw UsageError("the list is empty");
  }
  return to_vector(value, text_of);
}

/// The members of an object under their proper names, which `aliases` may give them.
std::map<std::string, const Json*> members(const Json& object, const std::vector<std::string>& valid,
                                           const std::map<std::string, std::string>& aliases = {}) {
  expect(object.is_object(), object, "an object");
  std::map<std::string, const Json*> found;
  for (const auto& item : object.items()) {
    const auto alias = aliases.find(option_name(lower_case(item.key())));
    const std::string key = alias != aliases.end() ? alias->second : parse_choice("key", item.key(), valid);
    if (!found.emplace(key, &item.value()).second) {
      throw UsageError("the key \"" + key + "\" is given twice");
    }
  }
  std::erase_if(found, [](const auto& member) { return member.second->is_null(); });
  return found;
}

const Json& required(const std::map<std::string, const Json*>& found, const std::string& key) {
  if (!found.contains(key)) {
    throw UsageError("the key \"" + key + "\" is missing");
  }
  return *found.at(key);
}

void add_values(Settings& settings, const Option& option, const Json& value) {
  if (option.kind == Kind::kSwitch) {
    settings.add(option, parse_choice("value", text_of(value), {"true", "false"}));
  } else if (option.kind == Kind::kValue || option.kind == Kind::kArgument) {
    settings.add(option, text_of(value));
  } else if (option.kind == Kind::kNamed && value.is_object()) {
    for (const auto& item : value.items()) {
      settings.named[option.name][std::string(trim(item.key()))] = texts_of(item.value());
    }
  } else {
    for (const std::string& text : texts_of(value)) {
      settings.add(option, text);
    }
  }
}

/// Reads `options` from an object that may also have `other_keys`.
Settings read_settings(const Json& object, std::vector<Option> options, std::vector<std::string> keys,
                       const std::string& size_alias) {
  // A scenario may come from anyone, so it names no file to write.
  std::erase_if(options, [](const Option& option) { return option.name == "dump"; });
  for (const Option& option : options) {
    keys.push_back(option.name);
  }
  std::map<std::string, std::string> aliases;
  if (std::count(keys.begin(), keys.end(), "size") > 0) {
    aliases = {{"n", "size"}, {size_alias.empty() ? "n" : size_alias, "size"}};
  }
  const auto found = members(object, keys, aliases);
  Settings settings;
  for (const Option& option : options) {
    if (!found.contains(option.name)) {
      continue;
    }
    const Json& value = *found.at(option.name);
    if (option.kind != Kind::kGroups && (option.members.empty() || value.is_primitive())) {
      at(option.name, [&] { add_values(settings, option, value); });
      continue;
    }
    std::vector<Settings>& groups = settings.groups[option.name];
    for (const Json& group : value.is_array() ? value : Json::array({value})) {
      groups.push_back(at(option.name + "[" + std::to_string(groups.size()) + "]",
                          [&] { return read_settings(group, option.members, {}, ""); }));
    }
    if (groups.empty()) {
      throw UsageError(option.name + ": the list is empty");
    }
  }
  return settings;
}

Scenario::Entry read_entry(const Json& object, const Settings& defaults, const std::string& place) {
  expect(object.is_object(), object, "an object");
  const Benchmark* benchmark = nullptr;
  for (const auto& item : object.items()) {
    if (lower_case(item.key()) == "benchmark") {
      benchmark = &suites::find_benchmark(std::string(trim(text_of(item.value()))));
    }
  }
  if (benchmark == nullptr) {
    throw UsageError("the key \"benchmark\" is missing");
  }
  Scenario::Entry entry{
      .benchmark = benchmark,
      .settings = read_settings(object, options_of(*benchmark), {"benchmark"}, benchmark->size_alias),
      .place = place};
  for (const auto& [name, values] : defaults.values) {
    const bool displaced = (entry.settings.has("input") && (name == "size" || name == "seed")) ||
                           (entry.settings.has("runs") && name == "max-time");
    if (!displaced) {
      entry.settings.values.emplace(name, values);
    }
  }
  entry.settings.named.insert(defaults.named.begin(), defaults.named.end());
  return entry;
}

/// Calls `read` with each element of the list under `key`, and its place.
template <typename Read>
void for_each_element(const std::map<std::string, const Json*>& found, const std::string& key,
                      const Read& read) {
  if (!found.contains(key)) {
    return;
  }
  const Json& list = *found.at(key);
  at(key, [&] { expect(list.is_array(), list, "a list"); });
  for (std::size_t i = 0; i < list.size(); ++i) {
    const std::string place = key + "[" + std::to_string(i) + "]";
    at(place, [&] { read(list[i], place); });
  }
}

Scenario read_scenario(const Json& document, const std::string& name) {
  if (document.contains("results") && document.contains("tool")) {
    throw UsageError("this is a result file, not a scenario; `vkbench report` shows it");
  }
  // Before the keys are checked, since a newer schema may have new ones.
  if (document.contains("schema") && text_of(document["schema"]) != "1") {
    throw UsageError("it has schema " + text_of(document["schema"]) + ", and this vkbench reads schema 1");
  }
  const auto found = members(document, {"schema", "$schema", "description", "defaults", "benchmarks",
                                        "threshold", "thresholds", "known_failures"});
  Scenario scenario{.name = name};
  if (found.contains("description")) {
    scenario.description = at("description", [&] { return text_of(*found.at("description")); });
  }
  Settings defaults;
  if (found.contains("defaults")) {
    defaults = at("defaults", [&] { return read_settings(*found.at("defaults"), common_options(), {}, ""); });
  }
  for_each_element(found, "benchmarks", [&](const Json& object, const std::string& place) {
    scenario.entries.push_back(read_entry(object, defaults, '"' + name + "\": " + place));
  });
  if (scenario.entries.empty()) {
    throw UsageError("it lists no \"benchmarks\"");
  }
  if (found.contains("threshold")) {
    scenario.thresholds.push_back(
        {"*", at("threshold", [&] { return results::parse_percentage(text_of(*found.at("threshold"))); })});
  }
  for_each_element(found, "thresholds", [&](const Json& object, const std::string& /*place*/) {
    const auto rule = members(object, {"cases", "threshold"});
    scenario.thresholds.push_back(
        {text_of(required(rule, "cases")), results::parse_percentage(text_of(required(rule, "threshold")))});
  });
  for_each_element(found, "known_failures", [&](const Json& object, const std::string& /*place*/) {
    const auto rule = members(object, {"cases", "reason"});
    scenario.known_failures.push_back({text_of(required(rule, "cases")), text_of(required(rule, "reason"))});
  });
  return scenario;
}

}  // namespace

Scenario parse_scenario(std::string_view text, const std::string& name) {
  return at('"' + name + '"',
            [&] { return read_scenario(results::parse_json(text, results::Author::kPerson), name); });
}

}  // namespace vkbench::cases
