#include "workload/point.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <set>

#include "support/numbers.h"
#include "support/text.h"

namespace vkbench {
namespace {

using enum Option::Value;

/// Without the characters that have a meaning in ids and filters.
results::Value in_id(std::string text) {
  std::int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
      error == std::errc() && *end == '\0') {
    return whole;
  }
  std::erase(text, ' ');
  std::ranges::replace(text, '/', ':');
  std::ranges::replace(text, ',', ';');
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
  const bool is_file = names_array_file(option.value, value);
  const std::string typed = is_file ? std::filesystem::path(value).filename().string() : value;
  const bool is_macro = option.value == kMacros;
  const bool is_variable = option.value == kConstants || option.value == kVariables;
  const auto number = is_file ? std::nullopt : is_macro ? canonical_literal(value) : canonical_number(value);
  // A variable's formula, or a constant that only passes a variable on, tells no two cases apart.
  const bool is_name =
      std::ranges::all_of(value, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  if (is_swept || is_macro || (is_variable && number) || (option.value == kConstants && !is_name)) {
    point.params[key] = in_id(number.value_or(typed));
  }
  const bool was_plain = value == "true" || value == "false" ||
                         value.find_first_not_of("0123456789.eKMG^+-") == std::string::npos;
  if (is_swept || is_macro || (is_variable && was_plain)) {
    point.former_params[key] = in_id(typed);
  }
}

}  // namespace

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
    if (!settings.has(option.name) || option.value == kText || option.value == kPath) {
      continue;
    }
    const bool is_named = option.kind == Option::Kind::kNamed;
    for (const auto& [name, lists] :
         is_named ? settings.by_name(option.name) : Settings::Lists{{"", settings.all(option.name)}}) {
      const std::vector<std::string> values =
          list_values(std::string(trim(option.name + " " + name)), lists, option.value, settings.folder);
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
