#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace vkbench::spirv {

/// The type of one number in a shader's buffer or constants. A bool is a u32.
struct Scalar {
  char kind = 'u';  // 'f', 'i' or 'u'
  std::uint32_t bytes = 4;

  bool operator==(const Scalar&) const = default;
  bool is_float() const { return kind == 'f'; }

  /// As in ids: "f32".
  std::string name() const { return kind + std::to_string(8 * bytes); }

  /// Whether `value` is in range, and for an integer type whole.
  bool holds(double value) const;

  double load(const std::byte* from) const;

  /// `value` must be one that the type holds.
  void store(double value, std::byte* to) const;

  /// The stored value with all of its digits.
  std::string text(const std::byte* from) const;
};

}  // namespace vkbench::spirv
