// Numbers as people type them, in the grammar of expression.h. Each function throws UsageError, with a
// message that starts with `name`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vkbench {

struct Bounds {
  std::uint64_t least = 1;
  std::uint64_t most = ~std::uint64_t{0};
};

/// 4096, 0x1000, 1e6, 2^20, 2^20+1 or 1.5M, where K, M and G are powers of 1024.
std::uint64_t parse_count(std::string_view name, std::string_view text, Bounds bounds);

/// The one spelling of a number, however it is written: "1024" for 1K, 0x400 or 2 * 512. Nothing for any
/// other text, such as an expression with a variable. It throws nothing.
std::optional<std::string> canonical_number(const std::string& text);

/// More than 0 and at most a day: 2, 0.5s or 250ms.
double parse_seconds(std::string_view name, std::string_view text);

}  // namespace vkbench
