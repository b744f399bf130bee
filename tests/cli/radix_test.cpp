// The radix sort, and the options that both sorts share. Dumps are compared here with the standard sorts.
#include <algorithm>
#include <cstring>
#include <random>

#include "benchmarks/keys.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using benchmarks::Pair;
using Sorts = Measuring;

/// Buckets of 128 keys, tiles of 128, and 8 bins: one dispatch up to 168 keys, and a further level from
/// about 690, 3,900 and 31,000.
const std::string kTiny =
    "hotsort --variant radix --tune bucket_local_size=32 --tune bucket_keys=4 --tune local_size=32 --tune "
    "keys=4 "
    "--tune bins=8";

std::string all_distributions() { return " --distribution " + join(benchmarks::distribution_names(), ","); }

TEST_F(Sorts, RadixIsRightEitherSideOfEveryBoundary) {
  expect_verified(
      once(kTiny + " --validate -n 1,2,10007,40009," + around({4, 128, 168, 256, 689, 1024, 3937})), 3 * 25);
}

TEST_F(Sorts, RadixIsRightForEveryDistributionAtEveryDepth) {
  expect_verified(once(kTiny + " --validate -n 100,150,601,3001,40009" + all_distributions()), 3 * 5 * 11);
}

TEST_F(Sorts, RadixIsRightWithHalfTheBinsInABucket) {
  expect_verified(once(kTiny + " --tune half_bins=1 --type u64 -n 128,3001" + all_distributions()), 2 * 11);
}

TEST_F(Sorts, RadixIsRightForEveryDistributionAsTuned) {
  expect_verified(once("hotsort --variant radix -n 2001,20011,150001" + all_distributions()), 3 * 3 * 11);
}

template <typename T>
std::vector<T> awkward_elements(std::mt19937_64& random) {
  // Runs of keys that share any choice of bits, at either end of the range or within it.
  std::vector<std::uint64_t> words(1 + (random() % 6000 >> random() % 6));
  std::uint64_t base = 0;
  std::uint64_t mask = 0;
  for (std::uint64_t& word : words) {
    if (random() % 400 == 0) {
      base = std::array{std::uint64_t{0}, ~std::uint64_t{0}, random()}.at(random() % 3);
      mask = random() >> random() % 64;
      mask <<= random() % 64;
    }
    word = base ^ (random() & mask);
    if constexpr (std::is_same_v<T, Pair>) {
      word = random() << 32U | static_cast<std::uint32_t>(word);
    }
  }
  std::vector<T> elements(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::memcpy(&elements[i], &words[i], sizeof(T));
  }
  return elements;
}

TEST_F(Sorts, RadixAgreesWithAStableSortOnAwkwardInput) {
  std::mt19937_64 random(5);
  const auto expect_agreement = [&](auto elements, const std::string& type) {
    sandbox.write("in.bin", bytes_of(elements));
    expect_verified(once(kTiny + " --input in.bin --dump out.bin --type " + type), 1);
    std::stable_sort(elements.begin(), elements.end());
    EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(elements)) << elements.size() << " of " << type;
  };
  for (int trial = 0; trial < 15; ++trial) {
    expect_agreement(awkward_elements<std::uint32_t>(random), "u32");
    expect_agreement(awkward_elements<std::uint64_t>(random), "u64");
    expect_agreement(awkward_elements<Pair>(random), "u32-pairs");
  }
}

TEST_F(Sorts, RadixTakesOneDispatchWhenSmallAndLittleScratchWhenLarge) {
  const Measured run = once("hotsort --variant radix --type u32 -n 2001,1200001 --phases");
  expect_verified(run, 2);
  EXPECT_EQ(run.row(0).phases.size(), 1);
  EXPECT_EQ(run.row(0).details.at("scratch_bytes"), results::Value(std::int64_t{0}));
  EXPECT_EQ(run.row(1).phases.size(), 7);
  EXPECT_THAT(std::get<std::int64_t>(run.row(1).details.at("scratch_bytes")),
              testing::AllOf(testing::Gt(4 * 1200001), testing::Lt(5 * 1200001)));
  EXPECT_THAT(run.out, testing::HasSubstr("scatter 2: "));
}

TEST_F(Sorts, AChangedValueOfAPairIsWrong) {
  const Measured run =
      once(kTiny + " --type u32-pairs -n 3001", with_fault(lavapipe(), "corrupt:byte=8004,min_size=8192"));
  EXPECT_THAT(run.row().reason,
              testing::ContainsRegex("index 1000: expected key [0-9]+ with value [0-9]+, got key"));
}

TEST_F(Sorts, HotsortAndTheCpuTakeEveryDistribution) {
  expect_verified(
      once(
          "hotsort --variant hotsort,cpu-par --tune keys=4 --tune local_size=32 --tune merge_keys=4 -n 3001" +
          all_distributions()),
      (2 + 3) * 11);
}

TEST_F(Sorts, HotsortCanSkipTheTranspositionAndWorkInPlace) {
  const std::string line =
      "hotsort --variant hotsort --validate --tune keys=4 --tune local_size=32 --tune merge_keys=4";
  expect_verified(once(line + " --layout linear,slab --tune fused_levels=0,1,4 -n 5,129,1025,5003"),
                  2 * 2 * 3 * 4);
  const Measured run = measure(line + " --in-place --layout slab,linear -n 5003 --runs 3 --timer wall");
  expect_verified(run, 4);
  EXPECT_THAT(run.row().id, testing::HasSubstr("/in_place=true/keys=4/layout=slab/"));
  EXPECT_EQ(run.row().batch, 1) << "a batch would sort its own output";
  expect_refusal("hotsort --variant radix --in-place", 2, "applies to the variant hotsort");
  expect_refusal("hotsort --distribution gauss", 2, "unknown distribution");
}

TEST_F(Sorts, TheTableNamesTheBestVariantAndItsGain) {
  EXPECT_THAT(once("hotsort --variant radix,cpu-seq --type u32 -n 2001").out,
              testing::ContainsRegex("cpu-seq\nhotsort +u32 +2001 +radix +[0-9.]+ .?keys/s +[0-9.]+\n"));
}

TEST(Distributions, AreWhatTheirNamesSay) {
  const auto keys_of = [](const std::string& name) {
    std::vector<std::uint32_t> keys(100000);
    benchmarks::seeded_keys<std::uint32_t>(name, 1, keys.size())(0, keys);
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

}  // namespace
}  // namespace vkbench::test
