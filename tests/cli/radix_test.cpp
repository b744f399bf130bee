// The radix sort, and the options that both sorts share. Dumps are compared here with the standard sorts.
#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <cstring>
#include <random>
#include <set>

#include "suites/sort/keys.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using Sorts = Measuring;

/// Blocks of 160 keys, tiles of 128 and 8 bins. Every test with these shares one set of kernels.
const std::string kTinyBlocks = "hotsort --variant radix --tune bucket_local_size=32 --tune bucket_keys=5";
const std::string kTinyLevels = kTinyBlocks +
                                " --tune groups=0 --tune sample_local_size=32 --tune sample_keys=5 --tune "
                                "local_size=32 --tune keys=4 --tune bins=8";

/// Buckets are to have 96 keys, so there is a further level above 768, 3,456 and 20,736.
const std::string kTiny = kTinyLevels + " --tune fill=60";

/// i32 and f32 run the kernels of u32.
const std::string kEachKernelType = " --type u32,u64,u32-pairs,u64-pairs";

std::string all_distributions() { return " --distribution " + join(sort::distribution_names(), ","); }
std::size_t distribution_count() { return sort::distribution_names().size(); }

std::int64_t whole_detail(const results::Row& row, const std::string& name) {
  return std::get<std::int64_t>(row.details.at(name));
}

TEST_F(Sorts, RadixIsRightEitherSideOfEveryBoundary) {
  expect_verified(once(kTiny + kEachKernelType + " --validate -n 1,2,20739," + around({96, 128, 768, 3456})),
                  4 * 15);
  expect_verified(once(kTinyBlocks + kEachKernelType + " --tune groups=16 -n 1,2,5," + around({32, 160})),
                  4 * 9);
}

TEST_F(Sorts, RadixIsRightForEveryDistributionInLevelsAndInOneDispatch) {
  expect_verified(once(kTiny + " -n 6007" + all_distributions()), 6 * distribution_count());
  expect_verified(once(kTinyBlocks + kEachKernelType + " --tune groups=16 -n 1201" + all_distributions()),
                  4 * distribution_count());
}

TEST_F(Sorts, RadixIsRightWithHalfTheBinsInABucket) {
  expect_verified(once("hotsort --variant radix --type u32 --tune bucket_local_size=32 --tune bucket_keys=12 "
                       "--tune half_bins=1 -n 3001" +
                       all_distributions()),
                  distribution_count());
}

const std::string kHardInput = " -n 6007 --distribution uniform,sorted,low-entropy,culled-depths";

TEST_F(Sorts, RadixScattersAgainWhenABucketRunsOutOfRoom) {
  const Measured run =
      once(kTiny + kEachKernelType + kHardInput + " --tune oversampling=1 --tune room=100 --validate");
  expect_verified(run, 4 * 4);
  for (const results::Row& row : run.record.rows) {
    EXPECT_GT(whole_detail(row, "overflowed_levels"), 0) << row.id;
  }
}

TEST_F(Sorts, RadixTakesABucketThatIsTooLargeInParts) {
  const Measured run = once(kTinyLevels + kEachKernelType + kHardInput + " --tune fill=400");
  expect_verified(run, 4 * 4);
  for (const results::Row& row : run.record.rows) {
    EXPECT_GT(whole_detail(row, "largest_bucket"), 2 * 160) << row.id;
  }
  expect_verified(
      once(kTinyBlocks + kEachKernelType + " --tune groups=1 -n 1201 --distribution reversed,zipf"), 4 * 2);
}

TEST_F(Sorts, RadixCountsFirstWhenGivenNoRoom) {
  const Measured run = once(kTiny + kEachKernelType +
                            " --tune room=0 --validate --phases -n 601,3001,6007 "
                            "--distribution uniform,culled-depths");
  expect_verified(run, 4 * 3 * 2);
  EXPECT_THAT(run.out, testing::HasSubstr("count 3: "));
}

TEST_F(Sorts, RadixCarriesValuesDownEveryPath) {
  const std::string pairs = " --type u32-pairs,u64-pairs --tune carry=1 --validate" + kHardInput;
  expect_verified(once(kTinyLevels + pairs + " --tune room=0,100,200 --tune fill=60,300"), 2 * 4 * 3 * 2);
}

/// A sampler that can be foreseen would give the same buckets each time, and an input could be made against
/// it.
TEST_F(Sorts, RadixSamplesCannotBeForeseen) {
  std::set<std::int64_t> largest;
  for (int attempt = 0; attempt < 8 && largest.size() < 2; ++attempt) {
    const Measured run = once(kTiny + " --type u32 --tune oversampling=1 -n 767");
    expect_verified(run, 1);
    largest.insert(whole_detail(run.row(), "largest_bucket"));
  }
  EXPECT_EQ(largest.size(), 2);
}

TEST_F(Sorts, RadixSplitsPeriodicInputEvenly) {
  // Evenly spaced draws would see one key only, for some period. With 20 draws to a bin, the chance of a
  // bucket five times the mean is below 10^-18.
  for (const std::uint32_t period : {2, 3, 4, 6}) {
    std::vector<std::uint32_t> keys(768);
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      keys[i] = i % period == 0 ? i : 1000 + i;
    }
    sandbox.write("in.bin", bytes_of(keys));
    const Measured run = once(kTiny + " --type u32 --input in.bin");
    expect_verified(run, 1);
    EXPECT_LT(whole_detail(run.row(), "largest_bucket"), 5 * 96);
  }
}

/// Runs of keys that share any choice of bits, at either end of the range or within it, in any order.
template <typename T>
std::vector<T> awkward_elements(std::mt19937_64& random) {
  std::vector<T> elements(1 + (random() % 6000 >> random() % 4));
  std::uint64_t base = 0;
  std::uint64_t mask = random();
  for (T& element : elements) {
    if (random() % 400 == 0) {
      base = std::array<std::uint64_t, 4>{0, ~std::uint64_t{0}, 1U << 31U, random()}.at(random() % 4);
      mask = random() >> random() % 64;
      mask <<= random() % 64;
    }
    const std::uint64_t key = base ^ (random() & mask);
    if constexpr (kSortType<T>.pairs) {
      element = {.key = static_cast<decltype(T::key)>(key), .value = static_cast<decltype(T::key)>(random())};
    } else {
      std::memcpy(&element, &key, sizeof(T));
    }
  }
  const auto ordered = static_cast<std::ptrdiff_t>(random() % 2 * (random() % elements.size()));
  std::sort(elements.rbegin(), elements.rbegin() + ordered);
  return elements;
}

/// The order of the standard library, and not the traits that the kernels are given.
template <typename T>
bool standard_less(const T& a, const T& b) {
  if constexpr (std::is_same_v<T, OrderedFloat>) {
    return std::is_lt(std::strong_order(a.value(), b.value()));
  } else {
    return a < b;
  }
}

const std::array kEveryPath{
    kTiny, kTiny + " --tune room=0", kTinyBlocks + " --tune groups=16",
    kTinyLevels + " --tune fill=200 --tune room=100 --tune oversampling=2 --tune carry=1"};

TEST_F(Sorts, RadixIsRightForManyAwkwardShapesSizesAndTypes) {
  constexpr std::size_t kTrials = 4;
  std::mt19937_64 random(6);
  for (const std::string& tuned : kEveryPath) {
    std::vector<std::string> entries;
    for_each_sort_type([&]<typename T>(T /*zero*/) {
      for (std::size_t trial = 0; trial < kTrials; ++trial) {
        const std::string file = std::to_string(entries.size()) + ".bin";
        sandbox.write(file, bytes_of(awkward_elements<T>(random)));
        entries.push_back(fmt::format(R"({{"benchmark": "hotsort", "type": "{}", "input": "{}"}})",
                                      kSortType<T>.name, file));
      }
    });
    sandbox.write("awkward.json", R"({"benchmarks": [)" + join(entries, ",") + "]}");
    expect_verified(once("run awkward.json" + tuned.substr(tuned.find(' '))), 6 * kTrials);
  }
}

TEST_F(Sorts, RadixAgreesWithAStableSortOnAwkwardInput) {
  std::mt19937_64 random(5);
  for_each_sort_type([&]<typename T>(T /*zero*/) {
    for (const std::string& tuned : kEveryPath) {
      std::vector<T> elements = awkward_elements<T>(random);
      const std::string line = tuned + " --type " + std::string(kSortType<T>.name);
      sandbox.write("in.bin", bytes_of(elements));
      expect_verified(once(line + " --input in.bin --dump out.bin"), 1);
      std::stable_sort(elements.begin(), elements.end(), standard_less<T>);
      EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(elements)) << elements.size() << " by " << line;
    }
  });
}

TEST_F(Sorts, FloatsAndSignedKeysGoWhereTheDocsSay) {
  // NaNs, infinity, 1, a subnormal and zero: with the sign bit, and then without.
  const std::vector<std::uint32_t> floats{0xffffffff, 0xffc00000, 0xff800001, 0xff800000, 0xbf800000,
                                          0x80000001, 0x80000000, 0x00000000, 0x00000001, 0x3f800000,
                                          0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff};
  const std::vector<std::uint32_t> integers{0x80000000, 0xfffffffe, 0xffffffff, 0, 1, 0x7fffffff};
  for (const auto& [type, sorted] : {std::pair{"f32", floats}, {"i32", integers}}) {
    sandbox.write("in.bin", bytes_of(std::vector(sorted.rbegin(), sorted.rend())));
    for (const std::string& line : {kTinyBlocks, kTiny, std::string("hotsort --variant cpu-seq")}) {
      expect_verified(once(line + " --input in.bin --dump out.bin --type " + type), 1);
      EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(sorted)) << type << " by " << line;
    }
  }
}

TEST_F(Sorts, RadixTakesOneDispatchWhenSmallAndSevenWhenLarge) {
  const Measured run =
      once("hotsort --variant radix --type u32 --distribution depths -n 2001,1200001 --phases");
  expect_verified(run, 2);
  EXPECT_EQ(run.row(0).phases.size(), 1);
  EXPECT_EQ(whole_detail(run.row(0), "scratch_bytes"), 0);
  EXPECT_EQ(run.row(1).phases.size(), 7);
  EXPECT_THAT(run.out, testing::HasSubstr("settle 2: "));
  EXPECT_LT(whole_detail(run.row(1), "scratch_bytes"), 4.75 * 4 * 1200001);
}

TEST_F(Sorts, RadixCountsFirstWhenMemoryIsShort) {
  // Room to spare would take more than half of the budget.
  const Measured run = once("hotsort --variant radix --type u32 --distribution depths -n 2000001",
                            with_fault(lavapipe(), "small_budget:mib=112"));
  expect_verified(run, 1);
  EXPECT_EQ(run.row().tuning.at("room"), 0);
  EXPECT_LT(whole_detail(run.row(), "scratch_bytes"), 1.25 * 4 * 2000001);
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
      (2 + 6) * distribution_count());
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

}  // namespace
}  // namespace vkbench::test
