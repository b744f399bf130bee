// What can be sorted. A new type is a specialization of kSortType and an entry in SortElements.
#pragma once

#include <bit>
#include <cstdint>

#include <string_view>
#include <tuple>
#include <vector>

#include "support/element.h"

namespace vkbench {

/// Only the key is compared, so a sort of these must be stable.
template <typename Bits>
struct KeyValue {
  Bits key;
  Bits value;

  bool operator==(const KeyValue&) const = default;
  bool operator<(const KeyValue& other) const { return key < other.key; }
};

using Pair = KeyValue<std::uint32_t>;
using WidePair = KeyValue<std::uint64_t>;

/// A float in IEEE 754's total order, in which every bit pattern has a place of its own. It is held as bits,
/// since some processors change a signalling NaN that passes through them.
struct OrderedFloat {
  std::uint32_t bits;

  float value() const { return std::bit_cast<float>(bits); }
  bool operator==(const OrderedFloat&) const = default;
  bool operator<(const OrderedFloat& other) const;
};

/// All that the kernels know of a type.
struct SortType {
  std::string_view name;
  std::uint32_t key_words = 1;
  bool pairs = false;
  /// A key sorts as an unsigned number once `negative_flip` is XORed into it if its top bit is set, and then
  /// `sign_flip` in any case.
  std::uint32_t sign_flip = 0;
  std::uint32_t negative_flip = 0;

  constexpr std::uint32_t element_bytes() const { return (pairs ? 8 : 4) * key_words; }
  constexpr std::uint64_t largest_key() const { return ~std::uint64_t{0} >> (64 - 32 * key_words); }

  constexpr std::uint64_t ordinal_of(std::uint64_t bits) const { return flip_negative(bits) ^ sign_flip; }
  constexpr std::uint64_t bits_of(std::uint64_t ordinal) const { return flip_negative(ordinal ^ sign_flip); }
  constexpr std::uint64_t flip_negative(std::uint64_t bits) const {
    return (bits >> 31U & 1U) != 0 ? bits ^ negative_flip : bits;
  }
};

template <typename T>
inline constexpr SortType kSortType;
template <>
inline constexpr SortType kSortType<std::uint32_t>{.name = "u32"};
template <>
inline constexpr SortType kSortType<std::uint64_t>{.name = "u64", .key_words = 2};
template <>
inline constexpr SortType kSortType<std::int32_t>{.name = "i32", .sign_flip = 1U << 31U};
template <>
inline constexpr SortType kSortType<OrderedFloat>{
    .name = "f32", .sign_flip = 1U << 31U, .negative_flip = ~0U >> 1U};
template <>
inline constexpr SortType kSortType<Pair>{.name = "u32-pairs", .pairs = true};
template <>
inline constexpr SortType kSortType<WidePair>{.name = "u64-pairs", .key_words = 2, .pairs = true};

using SortElements = std::tuple<std::uint32_t, std::uint64_t, Pair, std::int32_t, OrderedFloat, WidePair>;

inline bool OrderedFloat::operator<(const OrderedFloat& other) const {
  return kSortType<OrderedFloat>.ordinal_of(bits) < kSortType<OrderedFloat>.ordinal_of(other.bits);
}

/// Calls `visit` with a zero of each type.
template <typename Visit>
void for_each_sort_type(const Visit& visit) {
  std::apply([&](auto... zeros) { (visit(zeros), ...); }, SortElements{});
}

/// What `visit` returns for a zero of the type with this name.
template <typename Visit>
auto with_sort_type(std::string_view name, const Visit& visit) {
  decltype(visit(std::uint32_t{})) result{};
  for_each_sort_type([&]<typename T>(T zero) {
    if (kSortType<T>.name == name) {
      result = visit(zero);
    }
  });
  return result;
}

inline SortType sort_type(std::string_view name) {
  return with_sort_type(name, []<typename T>(T /*zero*/) { return kSortType<T>; });
}

inline std::vector<Element> sort_elements() {
  std::vector<Element> elements;
  for_each_sort_type([&]<typename T>(T /*zero*/) { elements.push_back(Element::named(kSortType<T>.name)); });
  return elements;
}

}  // namespace vkbench
