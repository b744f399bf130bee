// Numbers as people type them. Each function throws UsageError, with a message that starts with `name`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vkbench {

inline constexpr std::size_t kLongestList = 100'000;

struct Bounds {
  std::uint64_t least = 1;
  std::uint64_t most = ~std::uint64_t{0};
};

/// 4096, 0x1000, 1e6, 2^20, 2^20+1 or 1.5M, where K, M and G are powers of 1024.
std::uint64_t parse_count(std::string_view name, std::string_view text, Bounds bounds);

/// Counts and ranges between commas, in order and without repeats. A range doubles (2^10..2^28),
/// multiplies (8..8M:x8) or adds (1024..8192:+1024).
std::vector<std::uint64_t> parse_counts(std::string_view name, std::string_view text, Bounds bounds);

/// The one spelling of a number, however it is written: "1024" for 1K, 0x400 or 2 * 512. Nothing for any
/// other text, such as an expression with a variable. It throws nothing.
std::optional<std::string> canonical_number(const std::string& text);

/// More than 0 and at most a day: 2, 0.5s or 250ms.
double parse_seconds(std::string_view name, std::string_view text);

}  // namespace vkbench
