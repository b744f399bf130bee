// The standard algorithms, behind plain functions because their parallel forms are slow to compile.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace vkbench {

/// Throws Unsupported if std::execution::par would run on one thread in this build.
void require_parallel_algorithms();

/// Calls `body` on ranges that cover 0 to `count`, on all cores where the build can.
void for_ranges(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body);

template <typename T>
void host_scan(std::span<const T> input, std::span<T> output, bool exclusive, bool parallel);

/// Stable for pairs.
template <typename T>
void host_sort(std::span<T> keys, bool parallel);

}  // namespace vkbench
