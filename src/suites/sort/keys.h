// The inputs of the sorts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workload/sort_types.h"
#include "workload/source.h"

namespace vkbench::sort {

/// docs/benchmarks.md defines them. The first is the default.
std::vector<std::string> distribution_names();

/// Whether every key is drawn alike, so that the keys' order is not part of the distribution.
bool is_unordered(const std::string& distribution);

/// `count` keys, in integer arithmetic and so the same everywhere. Each word of a pair's value is its index.
template <typename T>
Source<T> seeded_keys(const std::string& distribution, std::uint64_t seed, std::uint64_t count);

}  // namespace vkbench::sort
