// Checks of output on the CPU. Each describes the first wrong element with its index and both values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workload/source.h"

namespace vkbench {

using Mismatch = std::optional<std::string>;

/// What outputs are filled with before the checked run. As a float it is a NaN, which equals nothing.
inline constexpr std::uint32_t kPoison = 0x7fc0deadU;

template <typename T>
Mismatch check_equal(const Source<T>& expected, const Reader<T>& output);

/// Only that no word is still kPoison.
Mismatch check_written(const Reader<std::uint32_t>& output);

/// Exact: integers wrap, and floats must be such that no sum of consecutive ones is rounded.
template <typename T>
Mismatch check_scan(const Source<T>& input, const Reader<T>& output);

/// For any finite floats: allows the rounding of a scan that adds `run` elements as a tree, and those
/// sums one after another.
Mismatch check_rounded_scan(const Source<float>& input, const Reader<float>& output, std::uint64_t run);

/// Compares with a stable sort on the host.
template <typename T>
Mismatch check_by_sorting(const Source<T>& input, std::uint64_t count, const Reader<T>& output);

/// Linear in time: the order, and a hash of the multiset. Only a failure is traced by sorting.
/// The values of pairs must rise through the input; then they rise among equal keys only if the sort was
/// stable.
template <typename T>
Mismatch check_sort(const Source<T>& input, std::uint64_t count, const Reader<T>& output);

}  // namespace vkbench
