// The peaks beyond f32, bandwidth, launch strategies and the exclusive scan.
#include <numeric>

#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using results::Status;
using testing::HasSubstr;
using FmaFlopsTypes = Measuring;
using Matrix = Measuring;
using Bandwidth = Measuring;
using Launches = Measuring;
using ExclusiveScan = Measuring;

const std::string kSmall = "fma-flops -n 4096 --local-size 32 --iters 150 --chunk-iters 67 --tune body=32";

TEST_F(FmaFlopsTypes, AreRightAtEveryWidthAndSpelling) {
  expect_verified(once(kSmall + " --validate --variant alu --accum 4,12 --tune width=1,2,4"), 6 * 2 * 3);
  expect_verified(
      once(kSmall + " --type f32,f64 --accum 4 --tune width=1,4 --tune coupled=1 --tune explicit_fma=0,1"),
      8);
  expect_verified(
      once("fma-flops --type f32,f64 -n 2 --accum 16 --local-size 8 --tune coupled=1 --chunk-iters 2^19"), 2);
}

TEST_F(FmaFlopsTypes, CountTheirOperationsInTheirOwnUnits) {
  REQUIRE_INSTALLED(current_lavapipe(8));
  const Measured run =
      once(kSmall + " --variant alu,dot,dot-sat --type f16,i16,i8 --accum 4", current_lavapipe(8));
  expect_verified(run, 4);
  EXPECT_EQ(run.row(0).metric.unit, "FLOP/s");
  EXPECT_EQ(run.row(1).metric.unit, "OP/s");
  EXPECT_EQ(run.row(1).work, 2 * 4096 * 150 * 4);
  EXPECT_EQ(run.row(2).work, 8 * 4096 * 150 * 4);
}

TEST_F(FmaFlopsTypes, TellTheShaderClockWhereThereIsOne) {
  const std::string line = kSmall + " --type f32 --accum 4 --runs 10";
  const Measured run = measure(line + " --validate");
  expect_verified(run, 1);
  EXPECT_TRUE(run.row().details.contains("shader_clock_mhz"));
  EXPECT_THAT(run.out, HasSubstr(" MHz"));
  EXPECT_FALSE(
      measure(line, with_profile(lavapipe(), "adreno-610")).row().details.contains("shader_clock_mhz"));
}

TEST_F(FmaFlopsTypes, AreWrongWhenCorrupted) {
  REQUIRE_INSTALLED(current_lavapipe(8));
  const Measured run = once(kSmall + " --variant alu,dot,dot-sat --accum 4",
                            with_fault(current_lavapipe(8), "corrupt:min_size=8192"));
  EXPECT_THAT(run.record.rows,
              testing::AllOf(testing::SizeIs(8),
                             testing::Each(testing::Field(&results::Row::status, Status::kWrong))));
}

TEST_F(FmaFlopsTypes, NameTheFeatureThatIsMissing) {
  const Environment weakest = with_profile(lavapipe(), "minimum");
  EXPECT_EQ(once("fma-flops --type f64", weakest).row().reason, "the device lacks shaderFloat64");
  EXPECT_EQ(once("fma-flops --variant dot", weakest).row().reason,
            "the device lacks shaderIntegerDotProduct");
  EXPECT_THAT(once("fma-flops --variant alu --type f16 --chunk-iters 2^19").row().reason,
              HasSubstr("f16 can count at most"));
  expect_refusal("fma-flops --variant matrix --type i8 --accumulator f16", 2, "no case has");
}

TEST_F(Matrix, IsVerifiedOrSaysWhichCompilerItNeeds) {
  const Environment driver = with_strict_validation(current_lavapipe(8));
  REQUIRE_INSTALLED(driver);
  const std::string line =
      "fma-flops --variant matrix --type f16,i8 -n 4096 --iters 50 --chunk-iters 35 --accum 3";
  const Measured run = once(line, driver);
  EXPECT_EQ(run.row().id, "fma-flops/matrix/f16/n=4096/accum=3/accumulator=f32/chunk_iters=35/iters=50");
  if (std::stoi(run.record.tool.glslang) < 15) {
    EXPECT_EQ(run.code, 4);
    EXPECT_THAT(run.row().reason, HasSubstr("needs glslang 15.3"));
    return;
  }
  expect_verified(run, 3);
  EXPECT_EQ(run.row().work, 2 * 8 * 8 * 8 * 3 * 50 * (4096 / 8));
  EXPECT_EQ(once(line, with_fault(current_lavapipe(8), "corrupt:min_size=8192")).row().status,
            Status::kWrong);
}

TEST_F(Bandwidth, IsRightAtAwkwardSizes) {
  expect_verified(
      once("bandwidth --validate --tune local_size=8 --tune vectors=3 --tune repeats=3 -n 1,10007,4194400," +
           around({32, 96})),
      7 * 9 + 1);
}

TEST_F(Bandwidth, CrossesByAKernelOrByATransferCommand) {
  const std::string line = "bandwidth --variant upload,download -n 1,10007 --tune transfer=0,1";
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "adreno-610"));
  REQUIRE_INSTALLED(phone);
  expect_verified(once(line, phone), 8);
  const Measured without_kernels = once(line + " --timer wall", with_fault(lavapipe(), "drop_dispatch"));
  EXPECT_EQ(without_kernels.record.rows.size(), 8);
  for (const results::Row& row : without_kernels.record.rows) {
    EXPECT_EQ(row.verified, row.tuning.at("transfer") == 1) << row.id;
  }
}

TEST_F(Bandwidth, CountsOnePassAndGivesItsWorkingSet) {
  const Measured run = once("bandwidth --variant read,copy,latency -n 4096 --tune repeats=5");
  expect_verified(run, 3);
  EXPECT_EQ(run.row(0).work, 4 * 4096);
  EXPECT_EQ(run.row(0).batch, 5);
  EXPECT_EQ(run.row(1).work, 8 * 4096);
  EXPECT_THAT(run.out, testing::AllOf(HasSubstr("32 KiB"), HasSubstr("s a load")));
  EXPECT_EQ(once("bandwidth --variant read -n 4096 --cache cold").row().batch, 1);
  expect_refusal("bandwidth --variant shared -n 4096", 2, "has no size");
}

TEST_F(Bandwidth, IsWrongWhenADispatchIsLost) {
  const Measured run = once("bandwidth -n 70001 --timer wall --tune repeats=1 --tune groups=2",
                            with_fault(lavapipe(), "drop_dispatch"));
  EXPECT_THAT(run.record.rows,
              testing::AllOf(testing::SizeIs(8),
                             testing::Each(testing::Field(&results::Row::status, Status::kWrong))));
}

TEST_F(Bandwidth, AtomicAddsShowInEveryReportByTheirOwnMetric) {
  sandbox.write("atomic.json",
                R"({"benchmarks": [{"benchmark": "bandwidth", "variant": "atomic", "size": [1, 4096]}]})");
  const Measured run = once("run atomic.json --tune repeats=1000");
  expect_verified(run, 2);
  EXPECT_EQ(run.row(1).work, 4096);
  EXPECT_THAT(run.out,
              testing::ContainsRegex("atomics/s .* 16 KiB.*Summary.*Atomic adds .* atomic at 2\\^12"));
  for (const std::string format : {"markdown", "html", "csv", "github-action"}) {
    EXPECT_THAT(sandbox.vkbench({"report", "result.json", "--format", format}).out, HasSubstr("atomics/s"))
        << format;
  }
  const std::string short_grid = "bandwidth --variant atomic -n 1 --tune repeats=9000";
  EXPECT_EQ(once(short_grid, with_fault(lavapipe(), "short_dispatch:min_groups=2")).row().status,
            Status::kWrong);
}

TEST_F(Launches, AreRightByEveryStrategyOnSeveralQueues) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "adreno-750"));
  REQUIRE_INSTALLED(phone);
  expect_verified(measure("saxpy --variant latency,throughput,empty --record once,each --wait fence,poll "
                          "--submit each,together,fenced "
                          "--queues 1,2 --in-flight 3 --tune scalar=1 --tune local_size=64 --tune vectors=1 "
                          "-n 1001 --runs 3 --warmup 0",
                          phone),
                  4 + 4 * 3 * 2 + 4);
}

TEST_F(Launches, ThatPollGiveUpOnAHang) {
  const Measured run =
      once("saxpy --variant empty --wait poll --timeout 0.5", with_fault(lavapipe(), "hang"));
  EXPECT_THAT(run.row().reason, HasSubstr("did not finish"));
}

TEST_F(Launches, InCachedHostMemoryNeedTheirFlush) {
  const Environment phone = with_fault(with_profile(lavapipe(), "mali-g76"), "skip_flush");
  const Measured run = once("saxpy --variant bandwidth --memory host,host-cached -n 1001", phone);
  EXPECT_TRUE(run.row(0).verified);
  EXPECT_EQ(run.row(1).status, Status::kWrong);
}

TEST_F(ExclusiveScan, IsRightAtEveryLevel) {
  const std::string line = "scan --exclusive --validate --tune local_size=8 --tune vectors=1";
  expect_verified(once(line + " -n 1,10007," + around({32, 1024})), 5 * 2 * 8);
  std::vector<std::uint32_t> values(2000);
  std::iota(values.begin(), values.end(), 7);
  sandbox.write("in.bin", bytes_of(values));
  once(line + " --type u32 --input in.bin --dump out.bin");
  std::exclusive_scan(values.begin(), values.end(), values.begin(), 0U);
  EXPECT_TRUE(sandbox.read("out.bin") == bytes_of(values));
}

}  // namespace
}  // namespace vkbench::test
