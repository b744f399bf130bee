// Every benchmark on every software driver and simulated phone, under synchronization validation.
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

struct Target {
  std::string name;
  Environment environment;
};

std::ostream& operator<<(std::ostream& stream, const Target& target) { return stream << target.name; }

std::vector<Target> targets() {
  std::vector<Target> all{{"lavapipe", lavapipe()},
                          {"swiftshader", swiftshader()},
                          {"lanes_reported_as_0", with_fault(lavapipe(), "zero_subgroup_size")},
                          {"lanes_reported_as_32_but_16", current_lavapipe(32)}};
  for (const int lanes : {4, 8, 16}) {
    all.push_back({"current_lavapipe_" + std::to_string(lanes), current_lavapipe(lanes)});
  }
  for (std::string name : profile_names()) {
    const Environment environment = with_profile(lavapipe(), name);
    std::replace(name.begin(), name.end(), '-', '_');
    all.push_back({name, environment});
  }
  return all;
}

class Driver : public Measuring, public testing::WithParamInterface<Target> {
 protected:
  void SetUp() override { REQUIRE_INSTALLED(environment_); }
  const Environment& environment() const { return environment_; }
  Measured run(const std::string& line) const { return once(line, environment_); }

 private:
  Environment environment_ = with_strict_validation(GetParam().environment);
};

TEST_P(Driver, RunsSaxpyAndFmaFlops) {
  expect_verified(run("saxpy --in-flight 4 --memory device,host,host-cached -n 1,70001"), 3 * 3 * 2 + 1 + 2);
  // Two samples, so that the kernel that holds the clock up runs too.
  expect_verified(
      measure("fma-flops --type f32 -n 1009 --iters 100 --chunk-iters 64 --runs 2 --warmup 0", environment()),
      1);
}

TEST_P(Driver, RunsEveryPeakThatItSupports) {
  expect_verified_where_supported(
      run("fma-flops -n 256 --iters 100 --chunk-iters 64 --accum 4 --local-size 64"), 12);
}

TEST_P(Driver, RunsBandwidth) {
  expect_verified(run("bandwidth --tune repeats=2 --tune groups=3 -n 70001"), 8);
}

TEST_P(Driver, RunsScan) {
  expect_verified(run("scan --variant single-pass,shared -n 3,70001"), 8);
  const Measured subgroup = run("scan --variant subgroup -n 3,70001");
  const std::string& name = GetParam().name;
  if (name == "minimum" || name == "adreno_640" || name == "mali_g76") {
    EXPECT_EQ(subgroup.code, 4);
    EXPECT_THAT(subgroup.row().reason, HasSubstr("lacks subgroup arithmetic"));
  } else {
    expect_verified(subgroup, 4);
  }
}

TEST_P(Driver, RunsHotsort) {
  expect_verified(run("hotsort --variant hotsort --tune fused_levels=1 -n 20011"), 2);
}

TEST_P(Driver, RunsRadix) {
  const std::string radix = "hotsort --variant radix --distribution uniform,low-entropy";
  expect_verified(run(radix + " --type f32 -n 9001,300001"), 2 * 2);
  expect_verified(run(radix + " --type u64-pairs --tune groups=0 --tune carry=1 -n 20001"), 2);
}

INSTANTIATE_TEST_SUITE_P(Each, Driver, testing::ValuesIn(targets()),
                         [](const auto& test) { return test.param.name; });

class EmulatedLanes : public Measuring, public testing::WithParamInterface<int> {};

TEST_P(EmulatedLanes, RunTheSameKernelsOnAPhoneWithNoSubgroupOperations) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "adreno-640"));
  REQUIRE_INSTALLED(phone);
  const std::string lanes = std::to_string(GetParam());
  const std::string pins = " --tune local_size=256 --tune lanes=" + lanes;
  expect_verified(once("scan --variant single-pass,subgroup --tune vectors=2 -n 3,70001" + pins, phone), 8);
  expect_verified(
      once("scan --variant single-pass --type u32 --tune vectors=2 --tune polls=0 -n 9001" + pins, phone), 1);
  const Measured sort =
      once("hotsort --variant hotsort --tune keys=2 --tune merge_keys=4 -n 3,3001" + pins, phone);
  expect_verified(sort, 4);
  expect_verified(
      once("hotsort --variant radix --type u32 --distribution uniform,zipf --tune groups=0 -n 20001" + pins,
           phone),
      2);
  EXPECT_THAT(sort.row().fallbacks, testing::Contains("emulated subgroups of " + lanes));
}

INSTANTIATE_TEST_SUITE_P(Of, EmulatedLanes, testing::Values(32, 64, 128), testing::PrintToStringParamName());

using Phone = Measuring;

TEST_F(Phone, TheWeakestFillsItsWholeBufferRange) {
  const Environment weakest = with_profile(lavapipe(), "minimum");
  const Measured run = once("saxpy --variant bandwidth --tune vectors=1 -n 2^25,2^25+1", weakest);
  EXPECT_TRUE(run.row(0).verified) << run.err;
  EXPECT_THAT(run.row(0).fallbacks, testing::ElementsAre(HasSubstr("wall clock")));
  EXPECT_THAT(run.row(1).reason, HasSubstr("maxStorageBufferRange"));
  EXPECT_THAT(once("fma-flops --type f32 --local-size 256", weakest).row().reason, HasSubstr("of 128"));
}

TEST_F(Phone, FeedsQueuesOfSeveralFamiliesFromThreads) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "adreno-750"));
  REQUIRE_INSTALLED(phone);
  const Measured run =
      measure("saxpy --variant throughput --queues 1..4 --in-flight 5 -n 1001 --runs 20", phone);
  expect_verified(run, 3);
  EXPECT_EQ(run.row(2).id, "saxpy/throughput/f32/n=1001/in_flight=5/queues=4");
  EXPECT_EQ(run.row(2).batch, 20);
}

TEST_F(Phone, TakesARequiredSubgroupSizeOnlyWithinItsRange) {
  const Environment phone = with_profile(lavapipe(), "adreno-750");
  expect_verified(once("scan --variant subgroup --type u32 -n 9001 --subgroup-size 128", phone), 1);
  expect_refusal("scan --subgroup-size 32", 2, "from 64 to 128", phone);
  expect_refusal("scan --subgroup-size 8", 2, "needs subgroup size control",
                 with_profile(lavapipe(), "mali-g76"));
}

}  // namespace
}  // namespace vkbench::test
