// `run --baseline` through the executable. The verdicts that depend on speed come from baselines whose times
// are a hundred times off, so no load on the machine can change them.
#include <csignal>

#include "results/json.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

const std::string kLine = "saxpy --variant bandwidth -n 65536,131072 --runs 10";

class GatedRun : public Measuring {
 protected:
  /// Saves a baseline of which the first case took `factor` times as long as it really does, and the second
  /// 100 times.
  void make_baseline(double factor) const {
    results::Record record = measure(kLine).record;
    for (results::Row& row : record.rows) {
      const double time = row.seconds.value().median * std::exchange(factor, 100);
      row.seconds = {time, time, time, time, results::Interval{time, time}};
      row.samples = results::Rounds(10, {time});
      row.tuning = {{"local_size", 24}, {"vectors", 3}};
    }
    sandbox.write("baseline.json", results::to_json(record));
  }
};

TEST_F(GatedRun, ReusesTuningsAndMeasuresASlowCaseAgainBeforeFailing) {
  make_baseline(0.01);
  const Measured run = measure(kLine + " --baseline baseline.json --verdict verdict.md");
  EXPECT_EQ(run.code, 1) << run.out;
  EXPECT_THAT(sandbox.read("verdict.md"), HasSubstr("slower"));
  EXPECT_EQ(run.row(0).tuning.at("local_size"), 24);
  EXPECT_EQ(run.row(0).details.at("measurements"), results::Value(std::int64_t{5}));
  EXPECT_FALSE(run.row(1).details.contains("measurements"));
  EXPECT_TRUE(run.row(0).positive(results::kRepeatDeviation));
  EXPECT_EQ(measure(kLine + " --baseline baseline.json --filter n=131072").code, 0);
}

TEST_F(GatedRun, SetsTheOtherCasesUpAgainBesideADoubtfulOne) {
  make_baseline(0.01);
  // Only the second case has buffers of this size, two of them, and the staging buffers are two more.
  const Measured run = measure(kLine + " --baseline baseline.json",
                               with_fault(lavapipe(), "out_of_memory:min_size=524288,at=6"));
  EXPECT_EQ(run.code, 3) << run.out;
  EXPECT_TRUE(run.row(0).verified);
  EXPECT_THAT(run.row(1).reason, HasSubstr("OUT_OF_DEVICE_MEMORY"));
}

TEST_F(GatedRun, ACrashWhileMeasuringAgainLeavesEveryRow) {
  make_baseline(0.01);
  // About 240 submissions come before the repeats, and each of the four has 100 more.
  const Measured run =
      measure("saxpy --variant bandwidth -n 65536,131072 --runs 100 --warmup 0 --baseline baseline.json",
              with_fault(lavapipe(), "crash:at=400"));
  EXPECT_EQ(run.code, -SIGSEGV);
  EXPECT_EQ(run.record.rows.size(), 2);
}

TEST_F(GatedRun, NothingPassesByAccident) {
  make_baseline(100);
  const std::string line = kLine + " --baseline baseline.json";
  EXPECT_EQ(measure(line).code, 0);
  EXPECT_EQ(measure("saxpy --variant bandwidth -n 65536 --runs 10 --baseline baseline.json").code, 1);
  EXPECT_EQ(measure(line, with_fault(lavapipe(), "corrupt:min_size=8192")).code, 3);
  EXPECT_EQ(measure(line + " --timer wall").code, 5);
  EXPECT_EQ(measure(line + " --expect-driver NVIDIA").code, 5);
  EXPECT_EQ(measure(line, with_profile(lavapipe(), "adreno-750")).code, 5);
}

TEST_F(GatedRun, UsesNoPipelineCacheAndKeepsItsBaseline) {
  make_baseline(100);
  Environment environment = lavapipe();
  environment["XDG_CACHE_HOME"] = sandbox.path("home");
  const Measured run = measure(kLine + " --baseline baseline.json --format json", environment);
  EXPECT_EQ(results::parse_record(run.out, "standard output").rows.size(), 2);
  EXPECT_FALSE(std::filesystem::exists(sandbox.path("home/vkbench")));
  expect_refusal(kLine + " --baseline baseline.json --pipeline-cache cache", 2, "uses no pipeline cache");
  expect_refusal(kLine + " --baseline baseline.json -o baseline.json", 2, "baseline.json");
  expect_refusal(kLine + " --threshold 2", 2, "add --baseline");
}

}  // namespace
}  // namespace vkbench::test
