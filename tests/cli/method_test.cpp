// How cases are timed, tuned and cached. Nothing here depends on how fast the machine is.
#include <sys/resource.h>

#include <algorithm>
#include <numeric>

#include "results/json.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

const std::string kSaxpy = "saxpy --variant bandwidth -n 4096";

class Method : public Measuring {
 protected:
  /// How many more submissions a run of `line` makes for a second sample.
  std::ptrdiff_t submissions_per_sample(const std::string& line, const std::string& fault) const {
    const auto submissions = [&](const std::string& runs) {
      const Measured run =
          measure(line + " --warmup 0 --runs " + runs, with_fault(lavapipe(), "count_submissions;" + fault));
      expect_verified(run, 1);
      return std::ranges::count(split(run.err, '\n'), "submission");
    };
    return submissions("2") - submissions("1");
  }
};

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
  const Measured run = once("scan --variant subgroup --type u32 -n 8..64 --timer wall --validate");
  expect_verified(run, 4);
  std::uint64_t largest = 0;
  for (const results::Row& row : run.record.rows) {
    EXPECT_EQ(row.timer, "wall");
    EXPECT_THAT(row.fallbacks, testing::IsEmpty());
    // A sample is the batch's time for one operation, so the whole batch fits in what the case took.
    EXPECT_LE(1e3 * row.seconds.value().median * static_cast<double>(row.batch),
              1 + std::get<std::int64_t>(row.details.at("milliseconds_taken")));
    largest = std::max(largest, row.batch);
  }
  EXPECT_GT(largest, 1);
}

TEST_F(Method, ColdCachesAreAnotherCase) {
  const Measured run = once("scan --variant single-pass --type u32 -n 5000 --cache warm,cold --validate");
  expect_verified(run, 2);
  EXPECT_EQ(run.row(0).id, "scan/single-pass/u32/n=5000");
  EXPECT_EQ(run.row(1).id, "scan/single-pass/u32/n=5000/cache=cold");
}

TEST_F(Method, TheDevicesCachesAreEvictedBeforeEachColdSample) {
  for (const std::string variant : {"bandwidth --timer wall", "latency"}) {
    const std::string line =
        "saxpy -n 64 --tune local_size=64 --tune vectors=1 --cache cold --variant " + variant;
    // Only the eviction has that many groups, and it need not really run.
    EXPECT_EQ(submissions_per_sample(line, "drop_dispatch:min_groups=1000"), 2) << variant;
    EXPECT_EQ(results::read_record(sandbox.path("result.json")).rows.at(0).batch, 1);
  }
}

TEST_F(Method, AColdCaseOnTheHostReadsItsBallast) {
  rusage usage{};
  wait4(sandbox.start({VKBENCH_EXECUTABLE, "scan", "--variant=cpu-seq", "-n8", "--runs=1", "--cache=cold"}),
        nullptr, 0, &usage);
  EXPECT_GE(usage.ru_maxrss, 256 * 1024);
}

TEST_F(Method, ALongOperationIsCutIntoSubmissionsAndStaysRight) {
  const std::string line =
      "fma-flops --variant alu --type f32 -n 64 --accum 2 --local-size 64 --tune width=1 --tune coupled=0 "
      "--iters 192 --tune chunk_iters=64 --timer wall --validate";
  // No two of the three dispatches then fit in one submission, however quick the machine is.
  EXPECT_EQ(submissions_per_sample(line, "late:ms=50"), 3);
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
