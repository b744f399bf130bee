#include "benchmarks/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "results/json.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::benchmarks {
namespace {

using Kind = Option::Kind;

/// Commas between brackets belong to their value.
std::vector<std::string> values_in(const std::string& list, const std::string& label) {
  std::vector<std::string> values;
  std::string value;
  std::ptrdiff_t depth = 0;
  for (const std::string& piece : split(list, ',')) {
    value += (depth > 0 ? "," : "") + piece;
    depth += std::count(piece.begin(), piece.end(), '(') - std::count(piece.begin(), piece.end(), ')');
    if (depth > 0) {
      continue;
    }
    if (value.empty()) {
      throw UsageError(label + ": a value is missing");
    }
    if (std::isdigit(static_cast<unsigned char>(value.front())) != 0 &&
        value.find("..") != std::string::npos) {
      for (const std::uint64_t count : parse_counts(label, value, {.least = 0})) {
        values.push_back(std::to_string(count));
      }
    } else {
      values.push_back(value);
    }
    limit_cases(values.size());
    value.clear();
  }
  if (depth > 0) {
    throw UsageError(fmt::format("{}: \"{}\" lacks a closing bracket", label, list));
  }
  return values;
}

/// The list of each name.
Point::Named lists_of(const Settings& settings, const Option& option) {
  if (option.kind != Kind::kNamed) {
    return {{"", join(settings.all(option.name), ",")}};
  }
  Point::Named lists;
  for (const std::string& setting : settings.all(option.name)) {
    const std::size_t equals = setting.find('=');
    const std::string name(trim(setting.substr(0, equals)));
    if (name.empty() || (equals == std::string::npos && option.name != "define")) {
      throw UsageError(fmt::format("{}: \"{}\" is not {}", option.name, setting, option.value_name));
    }
    if (!lists.emplace(name, equals == std::string::npos ? "1" : setting.substr(equals + 1)).second) {
      throw UsageError(
          fmt::format("{0} {1} is given twice; to try several values, write {1}=A,B", option.name, name));
    }
  }
  return lists;
}

/// Without the characters that have a meaning in ids and filters.
results::Value in_id(std::string text) {
  std::int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
      error == std::errc() && *end == '\0') {
    return whole;
  }
  std::erase(text, ' ');
  std::replace(text.begin(), text.end(), '/', ':');
  std::replace(text.begin(), text.end(), ',', ';');
  return text;
}

/// A value that follows from others, as `n / 4` does, tells no two cases apart.
bool is_pinned(const Option& option, const std::string& value) {
  return option.name == "define" || ((option.name == "constant" || option.name == "let") &&
                                     (value == "true" || value == "false" ||
                                      value.find_first_not_of("0123456789.eKMG^+-") == std::string::npos));
}

}  // namespace

void limit_cases(std::size_t count) {
  if (count > results::kMostCases) {
    throw UsageError(
        fmt::format("the options multiply out to more than the limit of {} cases", results::kMostCases));
  }
}

std::vector<Point> sweep(const Settings& settings, const std::vector<Option>& options) {
  std::vector<Point> points(1);
  std::set<std::string> keys{"n", "cache", "input", "shader", "memory", "local_size"};
  for (const Option& option : options) {
    if (!settings.has(option.name) || (option.kind != Kind::kNamed && option.value_name != "EXPRESSIONS")) {
      continue;
    }
    for (const auto& list : lists_of(settings, option)) {
      const std::string& name = list.first;
      const std::vector<std::string> values =
          values_in(list.second, std::string(trim(option.name + " " + name)));
      std::string key = results::to_string(in_id(lower_case(name.empty() ? option.name : name)));
      while (!keys.insert(key).second) {
        key.insert(0, option.name + "_");
      }
      multiply(points, values, [&](Point& point, const std::string& value) {
        point.values[option.name][name] = value;
        if (values.size() > 1 || is_pinned(option, value)) {
          // People publish ids, so a file is named without its folder.
          point.params[key] = in_id(value.starts_with('@') || option.name == "expect"
                                        ? std::filesystem::path(value).filename().string()
                                        : value);
        }
      });
    }
  }
  return points;
}

}  // namespace vkbench::benchmarks
