// How many levels a sort has, and where they keep their tables and keys.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "suites/sort/radix_tuning.h"

namespace vkbench::sort {

/// The structures of shaders/sort/radix/tables.glsl.
namespace radix_tables {

inline constexpr std::size_t kMostLevels = 15;
inline constexpr std::uint64_t kTileBytes = 16;
inline constexpr std::uint64_t kCountersPerBucket = 4;

struct Level {
  std::uint32_t tiles, buckets, keys, to_redo;
};

struct Bucket {
  std::array<std::uint32_t, 3> splitter;
  std::uint32_t twins, start, ties, size, first, first_child, bins, region, room;
};

/// What the host writes: the header, and the segment of all keys. The other tables follow.
struct Beginning {
  std::array<Level, kMostLevels> levels;
  std::uint32_t seed;
  alignas(16) std::array<std::uint32_t, 8> unused;
  Bucket root;
};

inline constexpr std::uint32_t kRoot = sizeof(Beginning) / sizeof(Bucket) - 1;
static_assert(sizeof(Beginning) % sizeof(Bucket) == 0);

}  // namespace radix_tables

/// The counts are the most that any input can need.
struct RadixLevel {
  std::uint64_t wanted = 0;  // the mean size of a bucket
  std::uint64_t segments = 0;
  std::uint64_t buckets = 0;
  std::uint64_t tiles = 0;
  std::uint64_t places = 0;  // for keys, with the room to spare

  std::uint64_t first_segment = 0;
  std::uint64_t first_bucket = 0;
  std::uint64_t first_tile = 0;
  std::uint64_t first_counter = 0;
};

struct RadixLayout {
  /// Throws Unsupported if it would take too many levels.
  RadixLayout(const SortType& type, std::uint64_t n, const RadixTuning& tuning);

  std::uint64_t total_bytes() const { return table_bytes + key_bytes[0] + key_bytes[1] + side_bytes; }

  /// Throws Unsupported if a buffer is too large for the device, or all of them are more than `most_bytes`.
  void require_fit(const gpu::Adapter& adapter, std::uint64_t most_bytes) const;

  std::vector<RadixLevel> levels;
  std::uint32_t most_bins = 0;
  std::uint64_t table_bytes = 0;

  /// The levels write to two buffers in turn, the last to buffer 0. Where buffer 1 has no bytes it is the
  /// output.
  std::array<std::uint64_t, 2> key_bytes{};

  /// The words that travel beside the keys of both buffers share one.
  std::array<std::uint64_t, 2> first_side_word{};
  std::uint64_t side_bytes = 0;
};

}  // namespace vkbench::sort
