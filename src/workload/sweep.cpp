#include "workload/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <set>

#include "results/json.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench {
namespace {

using Kind = Option::Kind;

/// Commas between brackets belong to their value.
std::size_t expression_length(std::string_view list, const std::string& label) {
  std::ptrdiff_t depth = 0;
  const auto end = std::ranges::find_if(list, [&](char c) {
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    return c == ',' && depth <= 0;
  });
  if (depth > 0) {
    throw UsageError(fmt::format("{}: \"{}\" lacks a closing bracket", label, list));
  }
  return end - list.begin();
}

/// Commas belong to a file's name. It is the longest that exists, or else it runs up to the next @.
std::size_t file_length(std::string_view list, const std::filesystem::path& folder) {
  constexpr std::size_t kLongestName = 1024;
  const std::size_t start = list.starts_with('@') ? 1 : 0;
  std::size_t longest = 0;
  for (std::size_t end = start; end < std::min(list.size(), kLongestName);) {
    end = std::min(list.find(',', end + 1), list.size());
    const std::string name = data_file_name(std::string(trim(list.substr(start, end - start))));
    std::error_code absent;
    longest = std::filesystem::is_regular_file(folder / name, absent) ? end : longest;
    if (end < list.size() && trim(list.substr(end + 1)).starts_with('@')) {
      return longest > 0 ? longest : end;
    }
  }
  return longest > 0 ? longest : list.size();
}

std::vector<std::string> values_in(std::string_view list, const Option& option, const std::string& label,
                                   const std::filesystem::path& folder) {
  std::vector<std::string> values;
  for (bool more = true; more;) {
    list = trim(list);
    const bool is_file = option.name == "expect" || (option.name == "buffer" && list.starts_with('@'));
    const std::size_t length = is_file ? file_length(list, folder) : expression_length(list, label);
    std::string value(trim(list.substr(0, length)));
    more = length < list.size();
    list.remove_prefix(more ? length + 1 : length);
    if (value.empty()) {
      throw UsageError(label + ": a value is missing");
    }
    if (!is_file && std::isdigit(static_cast<unsigned char>(value.front())) != 0 && value.contains("..")) {
      for (const std::uint64_t count : parse_counts(label, value, {.least = 0})) {
        values.push_back(std::to_string(count));
      }
    } else {
      values.push_back(std::move(value));
    }
    limit_cases(values.size());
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

/// The preprocessor does no arithmetic, 010 is octal, and 1.0 is of another type than 1.
std::string canonical_literal(const std::string& text) {
  const char* const end = text.c_str() + text.size();
  char* read = nullptr;
  errno = 0;
  const long long whole = std::strtoll(text.c_str(), &read, 0);
  if (read == end) {
    return errno == 0 ? std::to_string(whole) : canonical_number(text).value_or(text);
  }
  const double real = std::strtod(text.c_str(), &read);
  const bool is_real = read == end && text.find_first_of(".eE") != std::string::npos && std::isfinite(real);
  return is_real ? fmt::to_string(real) + (real == std::floor(real) && std::abs(real) < 1e16 ? ".0" : "")
                 : text;
}

void add_to_id(Point& point, const std::string& key, const Option& option, const std::string& value,
               bool is_swept) {
  // People publish ids, so a file is named without its folder.
  const bool is_file = value.starts_with('@') || option.name == "expect";
  const std::string typed = is_file ? std::filesystem::path(value).filename().string() : value;
  const bool is_macro = option.name == "define";
  const bool is_variable = option.name == "constant" || option.name == "let";
  const auto number = is_file ? std::nullopt : is_macro ? canonical_literal(value) : canonical_number(value);
  // A variable's formula, or a constant that only passes a variable on, tells no two cases apart.
  const bool is_name =
      std::ranges::all_of(value, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  if (is_swept || is_macro || (is_variable && number) || (option.name == "constant" && !is_name)) {
    point.params[key] = in_id(number.value_or(typed));
  }
  const bool was_plain = value == "true" || value == "false" ||
                         value.find_first_not_of("0123456789.eKMG^+-") == std::string::npos;
  if (is_swept || is_macro || (is_variable && was_plain)) {
    point.former_params[key] = in_id(typed);
  }
}

}  // namespace

void limit_cases(std::size_t count) {
  if (count > results::kMostCases) {
    throw UsageError(
        fmt::format("the options multiply out to more than the limit of {} cases", results::kMostCases));
  }
}

void Point::add_to(Case& c) const {
  c.params.insert(params.begin(), params.end());
  c.former_params = former_params;
  for (const auto& [key, value] : params) {
    c.former_params.emplace(key, std::string());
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
          values_in(list.second, option, std::string(trim(option.name + " " + name)), settings.folder);
      std::string key = results::to_string(in_id(lower_case(name.empty() ? option.name : name)));
      while (!keys.insert(key).second) {
        key.insert(0, option.name + "_");
      }
      multiply(points, values, [&](Point& point, const std::string& value) {
        point.values[option.name][name] = value;
        add_to_id(point, key, option, value, values.size() > 1);
      });
    }
  }
  return points;
}

}  // namespace vkbench
