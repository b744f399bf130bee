#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/containers.h"

namespace vkbench {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator = ", ");

/// The end of a message about an unknown `word`: `did you mean "scan"? Valid: a, b, c`.
std::string suggest(std::string_view word, const std::vector<std::string>& valid);

/// A byte count in binary units, such as "128 MiB".
std::string bytes_text(std::uint64_t bytes);

}  // namespace vkbench
