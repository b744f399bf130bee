// The types that a case can have: what its arrays are made of, or what it computes in.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "support/scalar.h"

namespace vkbench {

struct Element {
  std::string_view name;  // as in ids
  Scalar scalar;
  std::uint32_t numbers = 1;

  /// One of kElements. Throws std::out_of_range for any other name.
  static constexpr Element named(std::string_view name);

  constexpr std::uint64_t bytes() const { return std::uint64_t{numbers} * scalar.bytes; }
  bool operator==(const Element&) const = default;
};

inline constexpr Element kU8{.name = "u8", .scalar = {.kind = 'u', .bytes = 1}};
inline constexpr Element kU16{.name = "u16", .scalar = {.kind = 'u', .bytes = 2}};
inline constexpr Element kU32{.name = "u32", .scalar = {.kind = 'u', .bytes = 4}};
inline constexpr Element kU64{.name = "u64", .scalar = {.kind = 'u', .bytes = 8}};
inline constexpr Element kI8{.name = "i8", .scalar = {.kind = 'i', .bytes = 1}};
inline constexpr Element kI16{.name = "i16", .scalar = {.kind = 'i', .bytes = 2}};
inline constexpr Element kI32{.name = "i32", .scalar = {.kind = 'i', .bytes = 4}};
inline constexpr Element kI64{.name = "i64", .scalar = {.kind = 'i', .bytes = 8}};
inline constexpr Element kF16{.name = "f16", .scalar = {.kind = 'f', .bytes = 2}};
inline constexpr Element kF32{.name = "f32", .scalar = {.kind = 'f', .bytes = 4}};
inline constexpr Element kF64{.name = "f64", .scalar = {.kind = 'f', .bytes = 8}};
inline constexpr Element kU32Pairs{.name = "u32-pairs", .scalar = kU32.scalar, .numbers = 2};
inline constexpr Element kU64Pairs{.name = "u64-pairs", .scalar = kU64.scalar, .numbers = 2};

/// Those that a file can hold.
inline constexpr std::array kElements{kU8,  kU16, kU32, kU64, kI8,       kI16,     kI32,
                                      kI64, kF16, kF32, kF64, kU32Pairs, kU64Pairs};

inline constexpr Element kBf16{.name = "bf16", .scalar = kF16.scalar};
inline constexpr Element kAnyElement{.name = "any"};  // of a user's kernel

constexpr Element Element::named(std::string_view name) {
  return kElements.at(std::ranges::find(kElements, name, &Element::name) - kElements.begin());
}

}  // namespace vkbench
