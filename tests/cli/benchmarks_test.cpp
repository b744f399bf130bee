// The four benchmarks on lavapipe under the validation layer, whose findings would make the exit code 3.
#include <random>
#include <set>

#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using results::Status;
using testing::HasSubstr;
using Saxpy = Measuring;
using FmaFlops = Measuring;
using Scan = Measuring;
using Hotsort = Measuring;

std::string random_sizes(unsigned seed, std::size_t count, unsigned largest) {
  std::mt19937 random(seed);
  std::set<std::string> sizes;
  while (sizes.size() < count) {
    sizes.insert(std::to_string(1 + random() % (largest >> random() % 8)));
  }
  return join({sizes.begin(), sizes.end()}, ",");
}

TEST_F(Saxpy, IsRightAtAwkwardSizes) {
  expect_verified(
      once("saxpy --variant bandwidth,latency,throughput --validate --in-flight 3 -n 1,2,7,10007," +
           around({4, 512, 1024})),
      3 * 13);
  expect_verified(
      once("saxpy --validate --variant bandwidth --tune vectors=3 --tune local_size=7 -n " + around({84})),
      3);
}

TEST_F(Saxpy, IsRightAcrossStagingChunksAndRowsOfTheGrid) {
  expect_verified(once("saxpy --validate --variant bandwidth --tune local_size=16 --tune vectors=1 -n " +
                       around({65535 * 64, 1 << 22})),
                  6);
}

TEST_F(Saxpy, CountsBytesOrLaunches) {
  const Measured run = once("saxpy --variant bandwidth,latency,throughput -n 1000");
  expect_verified(run, 3);
  EXPECT_EQ(run.row(0).id, "saxpy/bandwidth/f32/n=1000");
  EXPECT_EQ(run.row(0).work, 12000);
  EXPECT_EQ(run.row(0).metric.unit, "B/s");
  EXPECT_EQ(run.row(0).timer, "gpu");
  EXPECT_EQ(run.row(1).metric.unit, "launches/s");
  EXPECT_EQ(run.row(1).timer, "wall");
  EXPECT_EQ(run.row(2).id, "saxpy/throughput/f32/n=1000");
  EXPECT_EQ(run.row(2).batch, 64);
}

TEST_F(FmaFlops, IsRightForAnyShapeOfLoop) {
  const std::string line =
      "fma-flops --type f32 --validate --local-size 32 --tune width=1 --tune explicit_fma=";
  expect_verified(once(line + "0 --work-items 1,31,33,1009 --accum 1,3 --iters 1,31,33,100 --chunk-iters 33"),
                  32);
  expect_verified(once(line + "1 --work-items 5 --accum 1024 --iters 7"), 1);
}

TEST_F(FmaFlops, StaysExactThroughTheLongestChunk) {
  expect_verified(
      once("fma-flops --type f32 -n 2 --accum 16 --local-size 8 --iters 2^20+3 --chunk-iters 2^19"), 1);
}

TEST_F(FmaFlops, CountsTwoOperationsForEachStep) {
  const Measured run =
      once("fma-flops --type f32 --work-items 100 --iters 50 --chunk-iters 8 --accum 4 --local-size 64");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().id, "fma-flops/alu/f32/n=100/accum=4/chunk_iters=8/iters=50/local_size=64");
  EXPECT_EQ(run.row().work, 2 * 100 * 50 * 4);
}

TEST_F(FmaFlops, KeepsWhatCalibrationChoseOutOfTheId) {
  const Measured run = once("fma-flops --type f32 --validate");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().id, "fma-flops/alu/f32");
  const results::Tuning& t = run.row().tuning;
  EXPECT_EQ(run.row().work, std::uint64_t{2} * t.at("work_items") * t.at("iters") * t.at("accum"));
}

TEST_F(FmaFlops, NoticesALoopThatTheDriverCutShort) {
  const Measured run = once(
      "fma-flops --type f32 -n 8 --accum 512 --local-size 8 --tune width=1 --tune coupled=0 --tune body=1 "
      "--chunk-iters 70000");
  if (!run.record.device.value().driver.contains("Mesa 22.")) {
    GTEST_SKIP() << "only Debian 12's lavapipe is known to end loops after 65,535 iterations";
  }
  EXPECT_EQ(run.code, 3);
  EXPECT_EQ(run.row().status, Status::kWrong);
}

TEST_F(Scan, IsRightEitherSideOfEveryTileAndLevel) {
  // Tiles of 32 elements give four levels by 32^3.
  expect_verified(once("scan --validate --tune local_size=8 --tune vectors=1 -n 1,2,7,1009," +
                       around({4, 32, 64, 32 * 9, 32 * 32, 32 * 32 * 32})),
                  5 * 2 * 22);
}

TEST_F(Scan, IsRightEitherSideOfTheTunedTiles) {
  expect_verified(once("scan --validate --variant single-pass,subgroup,shared -n 1,1000003," +
                       around({1024, 2048, 4096, 8192, 16384})),
                  3 * 2 * 17);
}

TEST_F(Scan, IsRightAtRandomSizes) {
  expect_verified(
      once("scan --seed 7 --tune local_size=32 --tune vectors=3 -n " + random_sizes(1, 20, 300000)),
      5 * 2 * 20);
}

TEST_F(Scan, IsRightAcrossRowsOfTheGrid) {
  expect_verified(once("scan --validate --type u32 --variant single-pass,subgroup --tune local_size=8 --tune "
                       "vectors=1 -n " +
                       around({65535 * 32})),
                  6);
}

TEST_F(Scan, IsRightWhenEveryTileFallsBack) {
  const Measured run = measure(
      "scan --validate --variant single-pass --tune polls=0 --tune local_size=32 "
      "--tune vectors=2 -n 100003 --runs 40");
  expect_verified(run, 2);
  EXPECT_GT(std::get<double>(run.row().details.at("fallbacks_per_tile")), 0.99);
}

TEST_F(Hotsort, IsRightEitherSideOfEverySlabBlockAndDoubling) {
  // Slabs of 32 keys, blocks of 128, and two levels to a merge pass.
  expect_verified(once("hotsort --variant hotsort --validate --tune fused_levels=0,2 --tune keys=4 --tune "
                       "local_size=32 --tune merge_keys=4 -n 1,2,7,10007," +
                       around({32, 128, 256, 384, 512, 640, 1024, 2048, 4096, 4096 + 128})),
                  2 * 2 * 34);
}

TEST_F(Hotsort, IsRightEitherSideOfTheTunedBlocks) {
  expect_verified(once("hotsort --validate --variant hotsort -n 1,100003," + around({4096, 8192})), 2 * 8);
}

TEST_F(Hotsort, IsRightAtRandomSizes) {
  expect_verified(
      once("hotsort --variant hotsort --seed 7 --tune keys=2 --tune local_size=128 --tune merge_keys=8 -n " +
           random_sizes(2, 25, 60000)),
      2 * 25);
}

TEST_F(Hotsort, ReportsPaddingButDoesNotCountIt) {
  const Measured run = once("hotsort --variant hotsort --type u32 --tune keys=4 --tune local_size=32 -n 130");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().work, 130);
  EXPECT_EQ(run.row().details.at("padded_to_slabs"), results::Value(std::int64_t{160}));
  EXPECT_EQ(run.row().details.at("padded_to_blocks"), results::Value(std::int64_t{256}));
}

class Corruption : public Measuring, public testing::WithParamInterface<const char*> {
 protected:
  Measured expect_wrong(const std::string& fault) const {
    Measured run = once(GetParam(), with_fault(lavapipe(), fault));
    EXPECT_EQ(run.code, 3) << run.err;
    EXPECT_EQ(run.row().status, Status::kWrong);
    EXPECT_FALSE(run.row().verified || run.row().seconds);
    EXPECT_THAT(run.out, HasSubstr("wrong"));
    return run;
  }
};

TEST_P(Corruption, OfOneBitIsWrong) {
  const Measured run = expect_wrong("corrupt:byte=8000,bit=0,min_size=8192");
  const std::string index = run.row().type == "u64" ? "1000" : "2000";
  EXPECT_THAT(run.row().reason,
              testing::ContainsRegex("^index " + index + ": expected [-0-9.]+, got [-0-9.]+"));
}

TEST_P(Corruption, ByAMissingWorkgroupIsWrong) { expect_wrong("short_dispatch:min_groups=2"); }

INSTANTIATE_TEST_SUITE_P(
    EachBenchmark, Corruption,
    testing::Values(
        "saxpy --variant bandwidth -n 5000", "saxpy --variant latency -n 5000",
        "saxpy --variant throughput -n 5000", "fma-flops --type f32 -n 5000 --iters 64 --accum 4",
        "scan --variant single-pass --type f32 --tune local_size=32 --tune vectors=2 -n 5000",
        "scan --variant subgroup --type u32 --tune local_size=32 --tune vectors=2 -n 5000",
        "scan --variant shared --type f32 --tune local_size=32 --tune vectors=2 -n 5000",
        "hotsort --variant hotsort --type u32 --tune keys=4 --tune local_size=32 --tune merge_keys=4 -n 5000",
        "hotsort --variant hotsort --type u64 --tune keys=4 --tune local_size=32 --tune merge_keys=4 -n "
        "5000"));

}  // namespace
}  // namespace vkbench::test
