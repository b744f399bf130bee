#include "results/pattern.h"

#include <algorithm>
#include <cstdlib>

#include "results/identity.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::results {
namespace {

/// Going back to the latest star alone is enough, which keeps the time within the product of the lengths.
bool matches_whole(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  for (std::size_t i = 0; i < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_end = i;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[i])) {
      ++at;
      ++i;
    } else if (after_star > 0) {
      at = after_star;
      i = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

/// Lower case, with a slash on both sides of every part.
std::string delimited(std::string_view text) {
  std::string parts = lower_case(trim(text));
  std::ranges::replace(parts, ',', '/');
  return (parts.starts_with('/') ? "" : "/") + parts + (parts.ends_with('/') ? "" : "/");
}

}  // namespace

bool matches(std::string_view pattern, std::string_view id) {
  const auto matches_as = [&](std::string_view spelling) {
    return matches_whole("*" + delimited(spelling) + "*", delimited(id));
  };
  return matches_as(pattern) || matches_as(canonical_id(std::string(pattern)));
}

bool selected(const std::vector<std::string>& filters, std::string_view id) {
  bool restricted = false;
  bool wanted = false;
  for (const std::string_view filter : filters) {
    if (!filter.starts_with('!')) {
      restricted = true;
      wanted = wanted || matches(filter, id);
    } else if (matches(filter.substr(1), id)) {
      return false;
    }
  }
  return wanted || !restricted;
}

double parse_percentage(std::string_view text) {
  const std::string typed(trim(text));
  char* end = nullptr;
  const double percent = std::strtod(typed.c_str(), &end);
  const std::string_view rest = trim(end);
  if ((rest.empty() || rest == "%") && percent > 0 && percent <= 1000) {
    return percent / 100;
  }
  throw UsageError("threshold \"" + typed +
                   "\" is not a percentage above 0 and up to 1000; write 2.5 or 2.5%");
}

Threshold parse_threshold(std::string_view text) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string_view::npos) {
    return {"*", parse_percentage(text)};
  }
  return {std::string(trim(text.substr(0, sign))), parse_percentage(text.substr(sign + 1))};
}

void require_matches(const std::vector<Threshold>& thresholds, const std::vector<std::string>& ids) {
  for (const Threshold& threshold : thresholds) {
    const auto is_match = [&](const std::string& id) { return matches(threshold.pattern, id); };
    if (!ids.empty() && std::ranges::none_of(ids, is_match)) {
      throw UsageError("the threshold pattern \"" + threshold.pattern +
                       "\" matches no case; their ids are like " + ids.front());
    }
  }
}

std::optional<std::string> known_failure(const RunInfo& run, std::string_view id) {
  for (const KnownFailure& known : run.known_failures) {
    if (matches(known.pattern, id)) {
      return known.reason;
    }
  }
  return std::nullopt;
}

bool is_unexpected_failure(const RunInfo& run, const Row& row) {
  return (row.status == Status::kFailed || row.status == Status::kWrong) && !known_failure(run, row.id);
}

}  // namespace vkbench::results
