#include "workload/host_algorithms.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>
#ifdef VKBENCH_PARALLEL
#include <execution>
#endif

#include "support/arithmetic.h"
#include "support/error.h"
#include "workload/sort_types.h"

namespace vkbench {
namespace {

/// Calls `algorithm` with the parallel policy, or with none.
template <typename Algorithm>
void with_policy([[maybe_unused]] bool parallel, const Algorithm& algorithm) {
#ifdef VKBENCH_PARALLEL
  if (parallel) {
    algorithm(std::execution::par);
    return;
  }
#endif
  algorithm();
}

}  // namespace

void require_parallel_algorithms() {
#ifndef VKBENCH_PARALLEL
  throw Unsupported("this build has no parallel std::execution::par; build it with oneTBB");
#endif
}

void for_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  constexpr std::size_t kRange = 1U << 16U;
  std::vector<std::size_t> ranges(divide_up(count, kRange));
  std::ranges::iota(ranges, 0);
  with_policy(ranges.size() > 1, [&](const auto&... policy) {
    std::for_each(policy..., ranges.begin(), ranges.end(),
                  [&](std::size_t range) { body(range * kRange, std::min(count, (range + 1) * kRange)); });
  });
}

template <typename T>
void host_scan(std::span<const T> input, std::span<T> output, bool exclusive, bool parallel) {
  with_policy(parallel, [&](const auto&... policy) {
    exclusive ? std::exclusive_scan(policy..., input.begin(), input.end(), output.begin(), T{})
              : std::inclusive_scan(policy..., input.begin(), input.end(), output.begin());
  });
}

template <typename T>
void host_sort(std::span<T> keys, bool parallel) {
  with_policy(parallel, [&](const auto&... policy) {
    if constexpr (kSortType<T>.pairs) {
      std::stable_sort(policy..., keys.begin(), keys.end());
    } else {
      std::sort(policy..., keys.begin(), keys.end());
    }
  });
}

template void host_scan(std::span<const std::uint32_t>, std::span<std::uint32_t>, bool, bool);
template void host_scan(std::span<const float>, std::span<float>, bool, bool);
template void host_sort(std::span<std::uint32_t>, bool);
template void host_sort(std::span<std::uint64_t>, bool);
template void host_sort(std::span<std::int32_t>, bool);
template void host_sort(std::span<OrderedFloat>, bool);
template void host_sort(std::span<Pair>, bool);
template void host_sort(std::span<WidePair>, bool);

}  // namespace vkbench
