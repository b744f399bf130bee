#include "suites/sort/keys.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace vkbench::test {
namespace {

TEST(Distributions, AreWhatTheirNamesSay) {
  const auto keys_of = [](const std::string& name) {
    std::vector<std::uint32_t> keys(100000);
    sort::seeded_keys<std::uint32_t>(name, 1, keys.size())(0, keys);
    return keys;
  };
  const auto distinct = [&](const std::string& name, unsigned shift) {
    std::set<std::uint32_t> values;
    for (const std::uint32_t key : keys_of(name)) {
      values.insert(key >> shift);
    }
    return values.size();
  };
  const auto share = [&](const std::string& name, const auto& holds) {
    const std::vector<std::uint32_t> keys = keys_of(name);
    return static_cast<double>(std::count_if(keys.begin(), keys.end(), holds)) / 100000;
  };
  const std::vector<std::uint32_t> sorted = keys_of("sorted");
  const std::vector<std::uint32_t> reversed = keys_of("reversed");
  EXPECT_TRUE(std::is_sorted(sorted.begin(), sorted.end()) &&
              std::is_sorted(reversed.rbegin(), reversed.rend()));
  EXPECT_NEAR(share("nearly-sorted",
                    [&](std::uint32_t key) { return std::binary_search(sorted.begin(), sorted.end(), key); }),
              0.99, 0.002);
  EXPECT_EQ(distinct("equal", 0), 1);
  EXPECT_EQ(distinct("few-distinct", 0), 16);
  EXPECT_EQ(distinct("narrow", 20), 1);
  EXPECT_EQ(distinct("clustered", 16), 64);
  EXPECT_NEAR(share("zipf", [](std::uint32_t key) { return key == 1; }) /
                  share("zipf", [](std::uint32_t key) { return key == 3; }),
              3, 0.2);
  EXPECT_NEAR(share("normal", [](std::uint32_t key) { return std::abs(key / 0x1p32 - 0.5) < 1.0 / 12; }),
              0.68, 0.01);
  EXPECT_NEAR(share("low-entropy", [](std::uint32_t key) { return key >> 31U == 1; }), 1.0 / 16, 0.005);
}

template <typename T>
std::vector<T> drawn_keys(const std::string& distribution) {
  std::vector<T> keys(100000);
  sort::seeded_keys<T>(distribution, 1, keys.size())(0, keys);
  return keys;
}

/// How many of the keys have each value of their bits from `shift` on, most first.
std::vector<int> copies_of(const std::string& distribution, unsigned shift) {
  std::map<std::uint64_t, int> counts;
  for (const std::uint64_t key : drawn_keys<std::uint64_t>(distribution)) {
    ++counts[key >> shift];
  }
  std::vector<int> copies;
  copies.reserve(counts.size());
  for (const auto& [value, count] : counts) {
    copies.push_back(count);
  }
  std::ranges::sort(copies, std::greater());
  return copies;
}

TEST(Distributions, DepthsAreLogNormal) {
  double sum = 0;
  double squares = 0;
  for (const OrderedFloat depth : drawn_keys<OrderedFloat>("depths")) {
    const double octaves = std::log2(depth.value() / 16);
    sum += octaves;
    squares += octaves * octaves;
  }
  EXPECT_NEAR(sum / 100000, 0, 0.02);
  EXPECT_NEAR(std::sqrt(squares / 100000), 1.15, 0.02);
  EXPECT_NEAR(copies_of("culled-depths", 0).front(), 33333, 500);
}

TEST(Distributions, MortonCodesLieOnASurface) {
  for (const std::string name : {"morton", "mesh-morton"}) {
    // Halving the cells of a surface gives four times as many, and of a volume eight.
    const auto cells = [&](unsigned depth) {
      return static_cast<double>(copies_of(name, 63 - 3 * depth).size());
    };
    EXPECT_NEAR(cells(5) / cells(4), 4, 0.4) << name;
    EXPECT_LT(std::ranges::max(drawn_keys<std::uint32_t>(name)), 1U << 30U);
  }
}

TEST(Distributions, CompoundAndRepeatedKeysHaveTheirShapes) {
  EXPECT_EQ(std::bit_width(std::ranges::max(drawn_keys<std::uint64_t>("tile-depth"))), 32 + 13);
  const std::vector<int> degrees = copies_of("graph-edges", 32);
  EXPECT_GT(degrees.front(), 200 * degrees[degrees.size() / 2]);
  const std::vector<int> duplicates = copies_of("duplicates", 0);
  EXPECT_GT(duplicates.front(), 1000);
  EXPECT_GT(duplicates[duplicates.size() * 9 / 10], 10);
  EXPECT_NEAR(copies_of("dominant", 0).front(), 75000, 500);
}

TEST(Distributions, AreSortedInTheOrderOfTheirType) {
  const std::vector<std::int32_t> integers = drawn_keys<std::int32_t>("sorted");
  EXPECT_TRUE(std::ranges::is_sorted(integers) && integers.front() < 0 && integers.back() > 0);
  const std::vector<OrderedFloat> floats = drawn_keys<OrderedFloat>("sorted");
  EXPECT_TRUE(std::is_sorted(floats.begin(), floats.end()));
}

}  // namespace
}  // namespace vkbench::test
