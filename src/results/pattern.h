// Choosing cases by id, for filters, thresholds and known failures alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/record.h"

namespace vkbench::results {

/// Whether `pattern` matches a run of whole parts of `id`, in any letter case. Parts end at "/" and ",".
/// `*` stands for any text and `?` for one character. So "scan", "u32/n=1024" and "scan/*/u32" all match
/// "scan/shared/u32/n=1024", and "n=102" does not. A number may have any spelling, as in "n=1K".
bool matches(std::string_view pattern, std::string_view id);

/// Whether `id` passes a list of filters: it matches one of them, and none that starts with "!".
/// A list with only exclusions, or with nothing, starts from every case.
bool selected(const std::vector<std::string>& filters, std::string_view id);

/// "2" and "2%" are both 0.02. Throws UsageError.
double parse_percentage(std::string_view text);

/// "2%" for every case, or "PATTERN=2%". Throws UsageError.
Threshold parse_threshold(std::string_view text);

/// Throws UsageError for a pattern that matches none of `ids`, since it would leave another threshold in
/// force.
void require_matches(const std::vector<Threshold>& thresholds, const std::vector<std::string>& ids);

/// The reason that `run` gives for expecting this case to fail, if it does.
std::optional<std::string> known_failure(const RunInfo& run, std::string_view id);

/// Whether a case failed or gave wrong output, known failures aside.
bool is_unexpected_failure(const RunInfo& run, const Row& row);

}  // namespace vkbench::results
