#include "suites/sort/keys.h"

#include <algorithm>
#include <array>
#include <bit>

#include "suites/sort/real_keys.h"

namespace vkbench::sort {
namespace {

std::uint64_t ascending(const Draw& draw, std::uint64_t place) {
  const std::uint64_t step = std::max<std::uint64_t>(draw.largest / draw.count, 1);
  return place * step + draw.random() % step;
}

/// The rank k, of about as many ranks as keys, in proportion to 1/k: an octave, a rank in it, and a
/// rejection.
std::uint64_t zipf(const Draw& draw) {
  const std::uint64_t octaves = std::min<std::uint64_t>(std::bit_width(draw.count), 31);
  for (std::uint64_t attempt = 0;; ++attempt) {
    const std::uint64_t bits = draw.random(2 * attempt);
    const std::uint64_t first = std::uint64_t{1} << (bits >> 32U) % octaves;
    const std::uint64_t rank = first + (bits & (first - 1));
    if (draw.random(2 * attempt + 1) % rank < first) {
      return rank;
    }
  }
}

std::uint64_t normal(const Draw& draw) {
  constexpr std::uint64_t kTerms = 12;
  std::uint64_t sum = 0;
  for (std::uint64_t term = 0; term < kTerms; ++term) {
    sum += (draw.random(term) & draw.largest) / kTerms;
  }
  return sum;
}

struct Distribution {
  const char* name;
  std::uint64_t (*key)(const Draw&);
  bool ordered = false;
  bool gives_ordinals = false;  // places in the type's order, and not the key's bits
};

constexpr std::uint64_t kNarrow = (1U << 20U) - 1;

constexpr auto kDistributions = std::to_array<Distribution>({
    {.name = "uniform", .key = [](const Draw& d) { return d.random(); }},
    {.name = "sorted",
     .key = [](const Draw& d) { return ascending(d, d.index); },
     .ordered = true,
     .gives_ordinals = true},
    {.name = "reversed",
     .key = [](const Draw& d) { return ascending(d, d.count - 1 - d.index); },
     .ordered = true,
     .gives_ordinals = true},
    {.name = "nearly-sorted",
     .key = [](const Draw& d) { return d.random(1) % 100 == 0 ? d.random() : ascending(d, d.index); },
     .ordered = true,
     .gives_ordinals = true},
    {.name = "equal", .key = [](const Draw& d) { return d.shared(0); }},
    {.name = "few-distinct", .key = [](const Draw& d) { return d.shared(d.random() % 16); }},
    {.name = "zipf", .key = zipf},
    {.name = "normal", .key = normal, .gives_ordinals = true},
    {.name = "low-entropy",
     .key = [](const Draw& d) { return d.random(0) & d.random(1) & d.random(2) & d.random(3); }},
    {.name = "narrow",
     .key = [](const Draw& d) { return (d.shared(0) & ~kNarrow) | (d.random() & kNarrow); }},
    {.name = "clustered",
     .key = [](const Draw& d) { return d.shared(d.random(1) % 64) ^ (d.random() & d.largest >> 16U); }},
    {.name = "depths", .key = depth_key},
    {.name = "culled-depths", .key = culled_depth_key},
    {.name = "morton", .key = morton_key},
    {.name = "mesh-morton", .key = mesh_morton_key, .ordered = true},
    {.name = "tile-depth", .key = tile_depth_key, .ordered = true},
    {.name = "graph-edges", .key = edge_key},
    {.name = "duplicates", .key = duplicate_key},
    {.name = "dominant", .key = dominant_key},
});

const Distribution& find(const std::string& name) {
  return *std::ranges::find_if(kDistributions, [&](const auto& d) { return d.name == name; });
}

}  // namespace

std::vector<std::string> distribution_names() {
  std::vector<std::string> names(kDistributions.size());
  std::ranges::transform(kDistributions, names.begin(), [](const auto& d) { return d.name; });
  return names;
}

bool is_unordered(const std::string& distribution) { return !find(distribution).ordered; }

template <typename T>
Source<T> seeded_keys(const std::string& distribution, std::uint64_t seed, std::uint64_t count) {
  return computed<T>([=, shape = find(distribution)](std::uint64_t index) {
    constexpr SortType kType = kSortType<T>;
    using Bits = std::conditional_t<kType.key_words == 1, std::uint32_t, std::uint64_t>;
    const std::uint64_t key =
        shape.key({.seed = seed, .count = count, .largest = kType.largest_key(), .index = index});
    const auto bits = static_cast<Bits>(shape.gives_ordinals ? kType.bits_of(key) : key);
    if constexpr (kType.pairs) {
      // An index alone would leave the high word of a wide value zero, and a sort that lost it unnoticed.
      return T{.key = bits, .value = static_cast<Bits>(index << 32U | index)};
    } else {
      return std::bit_cast<T>(bits);
    }
  });
}

template Source<std::uint32_t> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<std::uint64_t> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<std::int32_t> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<OrderedFloat> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<WidePair> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<Pair> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);

}  // namespace vkbench::sort
