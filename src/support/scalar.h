#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vkbench {

/// The type of one number in a buffer, a file or a shader's constants. A shader's bool is a u32.
struct Scalar {
  char kind = 'u';  // 'f', 'i' or 'u'
  std::uint32_t bytes = 4;

  /// f16 to f64, i8 to i64 and u8 to u64.
  static const std::vector<Scalar>& all();
  static std::optional<Scalar> named(const std::string& name);

  bool operator==(const Scalar&) const = default;
  bool is_float() const { return kind == 'f'; }

  /// As in ids: "f32".
  std::string name() const { return kind + std::to_string(8 * bytes); }

  /// "float32".
  std::string numpy_name() const;

  /// Whether `value` is in range, and for an integer type whole.
  bool holds(double value) const;

  double load(const std::byte* from) const;

  /// `value` must be one that the type holds.
  void store(double value, std::byte* to) const;

  /// Stores the value that `from` holds as a `source`, unless that would change it.
  bool convert(Scalar source, const std::byte* from, std::byte* to) const;

  /// The stored value with all of its digits.
  std::string text(const std::byte* from) const;
};

}  // namespace vkbench
