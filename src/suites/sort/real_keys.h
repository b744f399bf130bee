// Keys shaped like those that people sort. docs/benchmarks.md defines them.
#pragma once

#include <cstdint>

#include "workload/source.h"

namespace vkbench::sort {

/// What the key at one index is made from.
struct Draw {
  std::uint64_t seed;
  std::uint64_t count;
  std::uint64_t largest;  // all ones, as wide as a key
  std::uint64_t index = 0;

  bool is_wide() const { return largest >> 32U != 0; }

  /// The index's own random numbers, and those that all indices share.
  std::uint64_t random(std::uint64_t stream = 0) const { return random_bits(seed + (stream << 32U), index); }
  std::uint64_t shared(std::uint64_t which) const { return random_bits(~seed, which) & largest; }
};

std::uint64_t depth_key(const Draw& draw);
std::uint64_t culled_depth_key(const Draw& draw);
std::uint64_t morton_key(const Draw& draw);
std::uint64_t mesh_morton_key(const Draw& draw);
std::uint64_t tile_depth_key(const Draw& draw);
std::uint64_t edge_key(const Draw& draw);
std::uint64_t duplicate_key(const Draw& draw);
std::uint64_t dominant_key(const Draw& draw);

}  // namespace vkbench::sort
