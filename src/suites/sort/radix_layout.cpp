#include "suites/sort/radix_layout.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::sort {
namespace {

/// Fewer samples for each bin would leave the buckets too uneven.
constexpr std::uint32_t kLeastOversampling = 12;

/// With these, one bucket in 20,000 is twice its expected size. Several levels have too many buckets for
/// fewer.
constexpr std::uint32_t kSteadyOversampling = 24;

/// Segments after the first level are uneven, so a mean one must leave some bins unused.
constexpr double kBinReserve = 1.25;

/// The mean size of each level's buckets: as few levels as reach `last`, with the bins shared evenly among
/// them.
std::vector<RadixLevel> levels_down_to(std::uint64_t n, std::uint64_t last, std::uint32_t most_bins,
                                       std::uint32_t steady_bins) {
  double buckets = static_cast<double>(n) / static_cast<double>(last);
  const double later_bins = std::min<double>(steady_bins, most_bins / kBinReserve);
  std::size_t count = 1;
  while (buckets > (count == 1 ? most_bins : steady_bins * std::pow(later_bins, count - 1))) {
    if (++count > radix_tables::kMostLevels) {
      throw Unsupported("so few bins would take too many levels");
    }
  }
  std::vector<RadixLevel> levels(count, {.wanted = last});
  std::uint64_t size = n;
  for (std::size_t level = 0; level + 1 < count; ++level) {
    // A search among a power of two of splitters wastes no step, but only the first segment's size is known.
    const double even = std::pow(buckets, 1.0 / static_cast<double>(count - level));
    const auto whole = static_cast<std::uint32_t>(std::ceil(even));
    const std::uint32_t bins = std::min(level == 0 ? std::bit_ceil(whole) : whole, steady_bins);
    size = divide_up(size, bins);
    levels[level].wanted = size;
    buckets /= bins;
  }
  return levels;
}

}  // namespace

RadixLayout::RadixLayout(const SortType& type, std::uint64_t n, const RadixTuning& tuning) {
  const auto bins_with = [&](std::uint32_t oversampling) {
    const std::uint32_t bins =
        tuning.sample().capacity() / std::min(oversampling, tuning.values.at("oversampling"));
    return std::clamp(bins, 4U, tuning.tile().leaves);
  };
  most_bins = bins_with(kLeastOversampling);
  const std::uint64_t bucket_size =
      std::uint64_t{tuning.bucket().capacity()} * tuning.values.at("fill") / 100;
  levels = levels_down_to(n, bucket_size, most_bins, bins_with(kSteadyOversampling));

  const std::uint64_t room = tuning.room_sixteenths();
  RadixLevel above{.buckets = 1, .first_bucket = radix_tables::kRoot};
  for (RadixLevel& level : levels) {
    level.segments = above.buckets;
    level.buckets = std::min(n / level.wanted + level.segments, level.segments * most_bins);
    level.tiles = n / tuning.tile().capacity() + level.segments;
    // sample.comp rounds each bucket's room up, twice.
    level.places = room == 0 ? n : divide_up(n * room, 16) + level.buckets * (room + 31);
    level.first_segment = above.first_bucket;
    level.first_bucket = above.first_bucket + above.buckets;
    above = level;
  }

  table_bytes = (above.first_bucket + above.buckets) * sizeof(radix_tables::Bucket);
  std::array<std::uint64_t, 2> places{};
  std::size_t buffer = levels.size();
  for (RadixLevel& level : levels) {
    level.first_tile = table_bytes / radix_tables::kTileBytes;
    table_bytes += level.tiles * radix_tables::kTileBytes;
    level.first_counter = table_bytes / 4;
    table_bytes += level.buckets * radix_tables::kCountersPerBucket * 4;
    --buffer;
    places.at(buffer % 2) = std::max(places.at(buffer % 2), round_up(level.places, room == 0 ? 1 : 32));
  }
  key_bytes = {places[0] * type.element_bytes(), room == 0 ? 0 : places[1] * type.element_bytes()};
  first_side_word = {0, places[0]};
  side_bytes = tuning.carries() ? 4 * (places[0] + places[1]) : 0;
}

void RadixLayout::require_fit(const gpu::Adapter& adapter, std::uint64_t most_bytes) const {
  gpu::require_buffer_size(adapter, std::max({table_bytes, key_bytes[0], key_bytes[1], side_bytes}));
  if (total_bytes() > most_bytes) {
    throw Unsupported("this tuning needs " + bytes_text(total_bytes()) +
                      " of scratch memory, and the case may take " + bytes_text(most_bytes) +
                      "; try room=0 and carry=0");
  }
}

}  // namespace vkbench::sort
