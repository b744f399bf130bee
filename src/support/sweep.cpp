#include "support/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/array_file.h"
#include "support/choices.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench {
namespace {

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

void append_range(const std::string& label, std::string_view text, std::vector<std::string>& values) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const std::uint64_t first = parse_count(label, text.substr(0, dots), {.least = 0});
  const std::uint64_t last = parse_count(label, text.substr(dots + 2, colon - dots - 2), {.least = 0});
  const std::string step = colon < text.size() ? lower_case(trim(text.substr(colon + 1))) : "x2";
  const bool adds = step.starts_with('+');
  if (last < first || (!adds && (first == 0 || !step.starts_with('x')))) {
    throw UsageError(
        fmt::format("{}: \"{:.40}\" is not a rising range such as 2^10..2^20, 8..8M:x8 or 1024..8192:+1024",
                    label, text));
  }
  const std::uint64_t by = parse_count(label, step.substr(1), {.least = adds ? 1U : 2U});
  for (std::uint64_t value = first; values.size() <= kMostCases; value = adds ? value + by : value * by) {
    values.push_back(std::to_string(value));
    if (adds ? by > last - value : by > last / value) {
      break;
    }
  }
}

std::vector<std::uint64_t> without_repeats(std::vector<std::uint64_t> values) {
  std::set<std::uint64_t> seen;
  std::erase_if(values, [&](std::uint64_t value) { return !seen.insert(value).second; });
  return values;
}

}  // namespace

std::vector<std::string> list_values(const std::string& label, const std::vector<std::string>& lists,
                                     Option::Value kind, const std::filesystem::path& folder) {
  std::vector<std::string> values;
  for (std::string_view list : lists) {
    for (bool more = true; more;) {
      list = trim(list);
      const bool is_file = names_array_file(kind, list);
      const std::size_t length = is_file ? file_length(list, folder) : expression_length(list, label);
      const std::string_view value = trim(list.substr(0, length));
      more = length < list.size();
      list.remove_prefix(more ? length + 1 : length);
      if (value.empty()) {
        throw UsageError(label + ": a value is missing");
      }
      if (!is_file && std::isdigit(static_cast<unsigned char>(value.front())) != 0 && value.contains("..")) {
        append_range(label, value, values);
      } else {
        values.emplace_back(value);
      }
      if (values.size() > kMostCases) {
        throw UsageError(fmt::format("{}: the list has more than the limit of {} values", label, kMostCases));
      }
    }
  }
  return values;
}

std::vector<std::uint64_t> list_counts(const std::string& label, const std::vector<std::string>& lists,
                                       Bounds bounds) {
  return without_repeats(to_vector(
      list_values(label, lists), [&](const std::string& text) { return parse_count(label, text, bounds); }));
}

std::vector<std::uint64_t> list_choices(const std::string& label, const std::vector<std::string>& lists,
                                        const std::vector<std::string>& valid) {
  return without_repeats(to_vector(list_values(label, lists), [&](const std::string& word) -> std::uint64_t {
    return choice_index(label, word, valid);
  }));
}

bool names_array_file(Option::Value kind, std::string_view value) {
  return kind == Option::Value::kArrayFiles || (kind == Option::Value::kContents && value.starts_with('@'));
}

void limit_cases(std::size_t count) {
  if (count > kMostCases) {
    throw UsageError(fmt::format("the options multiply out to more than the limit of {} cases", kMostCases));
  }
}

}  // namespace vkbench
