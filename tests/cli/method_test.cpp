// How cases are timed, tuned and cached. Nothing here depends on how fast the machine is.
#include <numeric>

#include "results/json.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using Method = Measuring;
using testing::HasSubstr;

const std::string kSaxpy = "saxpy --variant bandwidth -n 4096";

std::size_t sample_count(const results::Row& row) {
  return std::accumulate(row.samples.begin(), row.samples.end(), std::size_t{0},
                         [](std::size_t sum, const auto& round) { return sum + round.size(); });
}

TEST_F(Method, TakesExactlyTheRunsAskedForInRounds) {
  for (const std::size_t runs : {1, 5, 23}) {
    const results::Row row = measure(kSaxpy + " --runs " + std::to_string(runs)).row();
    EXPECT_EQ(sample_count(row), runs);
    EXPECT_EQ(row.samples.size(), std::min<std::size_t>(runs, 10));
    EXPECT_EQ(row.seconds.value().interval.has_value(), runs >= 6);
  }
}

TEST_F(Method, AdaptiveSamplingGivesAnIntervalAroundTheMedian) {
  const Measured run = measure(kSaxpy);
  expect_verified(run, 1);
  const results::Seconds seconds = run.row().seconds.value();
  EXPECT_LT(seconds.interval.value().low, seconds.median);
  EXPECT_GT(seconds.interval.value().high, seconds.median);
  EXPECT_LE(seconds.median, run.row().wall_seconds * 1.02);
  EXPECT_THAT(run.out + run.err, HasSubstr("software device"));
}

TEST_F(Method, MaxTimeCutsFixedRunsShort) {
  EXPECT_EQ(sample_count(measure(kSaxpy + " --runs 1000 --max-time 1e-9").row()), 1);
}

TEST_F(Method, TheWallClockTimesABatch) {
  const Measured run = once("scan --variant subgroup --type u32 -n 5000 --timer wall --validate");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().timer, "wall");
  EXPECT_THAT(run.row().fallbacks, testing::IsEmpty());
}

TEST_F(Method, ColdCachesAreAnotherCase) {
  const Measured run =
      once("scan --variant single-pass,cpu-seq --type u32 -n 5000 --cache warm,cold --validate");
  expect_verified(run, 4);
  EXPECT_EQ(run.row(0).id, "scan/single-pass/u32/n=5000");
  EXPECT_EQ(run.row(1).id, "scan/single-pass/u32/n=5000/cache=cold");
  EXPECT_EQ(once(kSaxpy + " --cache cold --timer wall").row().batch, 1);
}

TEST_F(Method, ALongOperationIsCutIntoSubmissionsAndStaysRight) {
  expect_verified(once("fma-flops --type f32 -n 8192 --accum 16 --local-size 64 --tune width=1 --tune "
                       "coupled=0 --iters 2^17 --validate"),
                  1);
}

TEST_F(Method, ASustainedLoadGivesASeriesBesideTheBurst) {
  const Measured run = once(kSaxpy + " --sustain 0.5");
  expect_verified(run, 1);
  ASSERT_FALSE(run.row().sustained.empty());
  EXPECT_LE(run.row().sustained.size(), 50);
  EXPECT_GE(run.row().sustained.back().elapsed, 0.49);
  EXPECT_GT(run.row().sustained_rate().value(), 0);
  EXPECT_THAT(run.out, HasSubstr("sustained "));
}

TEST_F(Method, ShaderStatisticsNeedTheExtension) {
  expect_refusal(kSaxpy + " --shader-stats", 2, "VK_KHR_pipeline_executable_properties",
                 with_profile(lavapipe(), "mali-g76"));
}

TEST_F(Method, SkippingTheCheckMarksTheRow) {
  const Measured run = once(kSaxpy + " --no-verify");
  EXPECT_EQ(run.row().status, results::Status::kOk);
  EXPECT_FALSE(run.row().verified);
  EXPECT_THAT(run.out, HasSubstr("verified"));
}

TEST_F(Method, PinsEnterTheIdAndReusedTuningsDoNot) {
  const Measured pinned = once(kSaxpy + " --tune vectors=3 --tune local_size=24");
  EXPECT_EQ(pinned.row().id, "saxpy/bandwidth/f32/n=4096/local_size=24/vectors=3");
  const results::Tuning odd{{"local_size", 24}, {"vectors", 3}};
  EXPECT_EQ(pinned.row().tuning, odd);

  results::Record earlier = pinned.record;
  earlier.rows[0].id = "saxpy/bandwidth/f32/n=4096";
  const auto reusing = [&](const results::Tuning& tuning) {
    earlier.rows[0].tuning = tuning;
    sandbox.write("earlier.json", results::to_json(earlier));
    const Measured run = once(kSaxpy + " --tunings earlier.json");
    expect_verified(run, 1);
    EXPECT_EQ(run.row().id, earlier.rows[0].id);
    return run.row().tuning;
  };
  EXPECT_EQ(reusing(odd), odd);
  for (const results::Tuning& unusable :
       std::vector<results::Tuning>{{{"local_size", 24}},
                                    {{"local_size", 0}, {"vectors", 1}},
                                    {{"local_size", 2048}, {"vectors", 1}}}) {
    EXPECT_NE(reusing(unusable), unusable);
  }
}

TEST_F(Method, ADamagedPipelineCacheIsReplaced) {
  const std::string line = kSaxpy + " --validate --pipeline-cache cache";
  expect_verified(once(line), 1);
  const std::string name =
      "cache/" + std::filesystem::directory_iterator(sandbox.path("cache"))->path().filename().string();
  const std::string good = sandbox.read(name);
  std::string flipped = good;
  flipped.back() ^= 1;
  for (const std::string& damaged : {std::string(), good.substr(0, good.size() - 1), flipped, "x" + good}) {
    sandbox.write(name, damaged);
    expect_verified(once(line), 1);
    EXPECT_EQ(sandbox.read(name), good);
  }
  expect_verified(once(line, with_profile(lavapipe(), "mali-g76")), 1);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sandbox.path("cache")), {}), 2)
      << "one for each driver";
}

TEST_F(Method, ThePipelineCacheIsInTheUsersFolderUnlessOff) {
  Environment environment = lavapipe();
  environment["XDG_CACHE_HOME"] = sandbox.path("home");
  once(kSaxpy + " --pipeline-cache off", environment);
  EXPECT_FALSE(std::filesystem::exists(sandbox.path("home/vkbench")));
  once(kSaxpy, environment);
  EXPECT_FALSE(std::filesystem::is_empty(sandbox.path("home/vkbench")));
}

TEST_F(Method, ProgressIsOnlyForATerminal) {
  EXPECT_THAT(once(kSaxpy).err, testing::Not(HasSubstr("\r")));
  const std::string command = std::string("'") + VKBENCH_EXECUTABLE + "' " + kSaxpy + " --runs 1";
  EXPECT_THAT(sandbox.run({"script", "-qec", command, "/dev/null"}, lavapipe()).out,
              HasSubstr("] 0/1 saxpy/bandwidth"));
}

}  // namespace
}  // namespace vkbench::test
