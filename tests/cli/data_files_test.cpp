// --input and --dump, checked here with the standard library and not by vkbench's own verification.
#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using DataFiles = Measuring;

template <typename T, typename Draw>
std::vector<T> drawn(std::size_t count, Draw draw) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  std::generate(values.begin(), values.end(), [&] { return static_cast<T>(draw(random)); });
  return values;
}

const std::string kSmallSort =
    "hotsort --variant hotsort,cpu-seq,cpu-par --tune keys=4 --tune local_size=32 --tune merge_keys=4";

TEST_F(DataFiles, ScanOfIntegersWraps) {
  std::vector<std::uint32_t> values = drawn<std::uint32_t>(20011, [](auto& random) { return random(); });
  sandbox.write("in.bin", bytes_of(values));
  std::inclusive_scan(values.begin(), values.end(), values.begin());
  for (const std::string variant : {"single-pass", "subgroup", "shared", "cpu-seq", "cpu-par"}) {
    std::filesystem::remove(sandbox.path("out.bin"));
    expect_verified(once("scan --type u32 --input in.bin --dump out.bin --variant " + variant), 1);
    EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(values)) << variant;
  }
}

TEST_F(DataFiles, FloatsOfAnyScaleGetATolerance) {
  for (const std::vector<float>& values :
       {drawn<float>(200003, std::normal_distribution<float>()), std::vector<float>(200003, 0.1F),
        drawn<float>(5003, std::lognormal_distribution<float>(0, 12)), std::vector<float>(100, 1e-42F)}) {
    sandbox.write("in.bin", bytes_of(values));
    expect_verified(once("scan --type f32 --input in.bin"), 5);
  }
  sandbox.write("in.bin", bytes_of(drawn<float>(5000, std::uniform_real_distribution<float>(0, 1))));
  const Environment faulty =
      with_fault(lavapipe(), "corrupt:byte=8001,bit=6,min_size=8192");  // by 0.2% at most
  EXPECT_EQ(once("scan --type f32 --input in.bin --variant single-pass", faulty).row().status,
            results::Status::kWrong);
}

TEST_F(DataFiles, KeysEqualToThePaddingAreOrdinary) {
  const auto expect_sorted = [&](auto keys, const std::string& type) {
    sandbox.write("in.bin", bytes_of(keys));
    expect_verified(once(kSmallSort + " --input in.bin --dump out.bin --type " + type), 3);
    std::sort(keys.begin(), keys.end());
    EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(keys)) << type;
  };
  const auto few = [](auto& random) { return random() % 5 - 3; };
  const auto equal_halves = [](auto& random) { return random() & 0x80000001'80000001U; };
  expect_sorted(drawn<std::uint32_t>(3001, few), "u32");
  expect_sorted(drawn<std::uint64_t>(3001, few), "u64");
  expect_sorted(drawn<std::uint64_t>(3001, equal_halves), "u64");
}

TEST_F(DataFiles, TheIdNamesTheContentAndNotThePath) {
  const auto id_of = [&](const std::string& name, const std::vector<std::uint32_t>& values) {
    sandbox.write(name, bytes_of(values));
    return once("hotsort --variant cpu-seq --type u32 --input " + sandbox.path(name).string()).row().id;
  };
  const std::string id = id_of("a.bin", {1, 2, 3});
  EXPECT_THAT(id, testing::MatchesRegex("hotsort/cpu-seq/u32/n=3/input=[0-9a-f]{16}"));
  EXPECT_THAT(sandbox.read("result.json"), testing::Not(testing::HasSubstr("a.bin")));
  EXPECT_EQ(id_of("b.bin", {1, 2, 3}), id);
  EXPECT_NE(id_of("a.bin", {1, 3, 2}), id);
}

TEST_F(DataFiles, SeededInputIsTheSameEverywhereAndFollowsTheSeed) {
  // The first two outputs of SplitMix64 from a state of zero.
  once("hotsort --variant cpu-seq --type u64 -n 2 --seed 0 --dump out.bin");
  const std::string zero = bytes_of(std::vector<std::uint64_t>{0x6e789e6aa1b965f4, 0xe220a8397b1dcdaf});
  EXPECT_EQ(sandbox.read("out.bin"), zero);
  once("hotsort --variant cpu-seq --type u64 -n 2 --seed 1 --dump out.bin");
  EXPECT_NE(sandbox.read("out.bin"), zero);
}

TEST_F(DataFiles, BadOnesAreRefusedAndKept) {
  sandbox.write("empty.bin", "");
  const std::string twelve = bytes_of<std::uint32_t>({1, 2, 3});
  sandbox.write("twelve.bin", twelve);
  sandbox.write("nan.bin", bytes_of(std::vector{1.0F, std::numeric_limits<float>::quiet_NaN()}));
  expect_refusal("scan --type u32 --input absent.bin", 2, "cannot read \"absent.bin\"");
  expect_refusal("scan --type u32 --input .", 2, "cannot read");
  expect_refusal("scan --type u32 --input empty.bin", 2, "has 0 bytes");
  expect_refusal("hotsort --type u64 --input twelve.bin", 2, "has 12 bytes");
  expect_refusal("scan --type f32 --input nan.bin", 2, "element 1 is nan");
  expect_refusal("scan --input twelve.bin", 2, "say which with --type");
  expect_refusal("scan --type u32 --input twelve.bin -n 2", 2, "size cannot be given with an input");
  expect_refusal("hotsort --type u32 --input twelve.bin --distribution zipf", 2,
                 "distribution cannot be given");
  expect_refusal("scan --type u32 -n 8,16 --dump out.bin", 2, "dump saves one output");
  expect_refusal("scan --type u32 -n 8 --dump absent/out.bin", 2, "cannot write");
  expect_refusal("scan --type u32 --input twelve.bin --dump ./twelve.bin", 2, "would overwrite");
  expect_refusal("scan --type u32 --input twelve.bin -o json:twelve.bin", 2, "twelve.bin");
  EXPECT_EQ(sandbox.read("twelve.bin"), twelve);
}

}  // namespace
}  // namespace vkbench::test
