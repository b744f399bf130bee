#include "benchmarks/keys.h"

#include <algorithm>
#include <array>
#include <bit>

namespace vkbench::benchmarks {
namespace {

/// Makes the key at one index.
struct Draw {
  std::uint64_t seed;
  std::uint64_t count;
  std::uint64_t largest;  // all ones, as wide as a key
  std::uint64_t index = 0;

  /// The index's own random numbers, and those that all indices share.
  std::uint64_t random(std::uint64_t stream = 0) const { return random_bits(seed + (stream << 32U), index); }
  std::uint64_t shared(std::uint64_t which) const { return random_bits(~seed, which) & largest; }

  std::uint64_t ascending(std::uint64_t place) const {
    const std::uint64_t step = std::max<std::uint64_t>(largest / count, 1);
    return place * step + random() % step;
  }
};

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
};

constexpr std::uint64_t kNarrow = (1U << 20U) - 1;

constexpr std::array<Distribution, 11> kDistributions{{
    {"uniform", [](const Draw& d) { return d.random(); }},
    {"sorted", [](const Draw& d) { return d.ascending(d.index); }, true},
    {"reversed", [](const Draw& d) { return d.ascending(d.count - 1 - d.index); }, true},
    {"nearly-sorted",
     [](const Draw& d) { return d.random(1) % 100 == 0 ? d.random() : d.ascending(d.index); }, true},
    {"equal", [](const Draw& d) { return d.shared(0); }},
    {"few-distinct", [](const Draw& d) { return d.shared(d.random() % 16); }},
    {"zipf", zipf},
    {"normal", normal},
    {"low-entropy", [](const Draw& d) { return d.random(0) & d.random(1) & d.random(2) & d.random(3); }},
    {"narrow", [](const Draw& d) { return (d.shared(0) & ~kNarrow) | (d.random() & kNarrow); }},
    {"clustered", [](const Draw& d) { return d.shared(d.random(1) % 64) ^ (d.random() & d.largest >> 16U); }},
}};

const Distribution& find(const std::string& name) {
  return *std::find_if(kDistributions.begin(), kDistributions.end(),
                       [&](const auto& d) { return d.name == name; });
}

}  // namespace

std::vector<std::string> distribution_names() {
  std::vector<std::string> names(kDistributions.size());
  std::transform(kDistributions.begin(), kDistributions.end(), names.begin(),
                 [](const auto& d) { return d.name; });
  return names;
}

bool is_unordered(const std::string& distribution) { return !find(distribution).ordered; }

template <typename T>
Source<T> seeded_keys(const std::string& distribution, std::uint64_t seed, std::uint64_t count) {
  const std::uint64_t largest = std::is_same_v<T, std::uint64_t> ? ~std::uint64_t{0} : ~std::uint32_t{0};
  return computed<T>([=, shape = &find(distribution)](std::uint64_t index) {
    const std::uint64_t bits = shape->key({seed, count, largest, index});
    if constexpr (std::is_same_v<T, Pair>) {
      return Pair{static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(index)};
    } else {
      return static_cast<T>(bits);
    }
  });
}

template Source<std::uint32_t> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<std::uint64_t> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);
template Source<Pair> seeded_keys(const std::string&, std::uint64_t, std::uint64_t);

}  // namespace vkbench::benchmarks
