// The inputs of the sorts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "benchmarks/source.h"

namespace vkbench::benchmarks {

/// An element of the type u32-pairs. Only the key is compared, so a sort of them must be stable.
struct Pair {
  std::uint32_t key;
  std::uint32_t value;

  bool operator==(const Pair&) const = default;
  bool operator<(const Pair& other) const { return key < other.key; }
};

/// docs/benchmarks.md defines them. The first is the default.
std::vector<std::string> distribution_names();

/// Whether every key is drawn alike, so that the keys' order is not part of the distribution.
bool is_unordered(const std::string& distribution);

/// `count` keys, in integer arithmetic and so the same everywhere. A Pair's value is its index.
template <typename T>
Source<T> seeded_keys(const std::string& distribution, std::uint64_t seed, std::uint64_t count);

}  // namespace vkbench::benchmarks
