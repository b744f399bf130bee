// `baseline`, on cases that run on the CPU and so take a few milliseconds.
#include <fmt/format.h>

#include <csignal>
#include <map>
#include <thread>

#include "gate/baseline_folder.h"
#include "results/json.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

class BaselineCommand : public Measuring {
 protected:
  /// How many runs the baseline has of each size under each label, as "8 old".
  using Census = std::map<std::string, int>;

  BaselineCommand() {
    write_scenario("s.json", "8, 16");
    EXPECT_EQ(baseline("create s.json --processes 2 --label old").code, 0);
  }

  void write_scenario(const std::string& name, const std::string& sizes, const std::string& more = "") const {
    sandbox.write(name, R"({"benchmarks": [{"benchmark": "scan", "variant": "cpu-seq", "type": "u32", )" +
                            more + R"("runs": 1, "warmup": 0, "size": ")" + sizes + "\"}]}");
  }

  Outcome baseline(const std::string& line) const { return sandbox.vkbench(split("baseline " + line, ' ')); }

  Census census() const {
    Census counts;
    for (const gate::SavedRun& run : gate::read_baseline_folder(sandbox.path("baselines"))) {
      for (const results::Row& row : run.record.rows) {
        ++counts[fmt::format("{} {}", row.n.value(), run.record.run.label)];
      }
    }
    return counts;
  }

  const Census old{{"8 old", 2}, {"16 old", 2}};
};

TEST_F(BaselineCommand, AnUpdateKeepsTheCasesThatItDidNotMeasure) {
  EXPECT_THAT(baseline("update s.json --processes 3 --label new --filter n=8").out,
              testing::HasSubstr("kept 1 other case"));
  EXPECT_EQ(census(), (Census{{"8 new", 3}, {"16 old", 2}}));
  write_scenario("t.json", "16, 32");
  baseline("update t.json --processes 1 --label t");
  EXPECT_EQ(census(), (Census{{"8 new", 3}, {"16 t", 1}, {"32 t", 1}}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sandbox.path("baselines/cpu")), {}), 4);
}

TEST_F(BaselineCommand, TheUsersFilesAreNeitherRemovedNorPartOfIt) {
  std::filesystem::copy(sandbox.path("baselines/cpu"), sandbox.path("baselines/backup"));
  const std::string copy = sandbox.read("baselines/cpu/run-1.json");
  const std::vector<std::string> names{"cpu/run-3.json", "cpu/run-01.json", "cpu/run-before.json",
                                       "mine.json"};
  for (const std::string& name : names) {
    sandbox.write("baselines/" + name, copy);
  }
  EXPECT_EQ(census(), old);
  for (const int runs : {4, 1}) {
    EXPECT_EQ(baseline("update s.json --label new --processes " + std::to_string(runs)).code, 0);
    EXPECT_EQ(census(), (Census{{"8 new", runs}, {"16 new", runs}}));
  }
  for (const std::string& name : names) {
    EXPECT_EQ(sandbox.read("baselines/" + name), copy);
  }
}

TEST_F(BaselineCommand, TheUnmarkedRunsOfAnEarlierVersionAreUpdatedToo) {
  results::Record record = results::read_record(sandbox.path("baselines/cpu/run-1.json"));
  record.run.id_version = 1;
  record.run.baseline_run = 0;
  for (const std::string number : {"1", "2", "7"}) {
    sandbox.write("baselines/cpu/run-" + number + ".json", results::to_json(record));
  }
  EXPECT_EQ(census(), old);
  baseline("update s.json --processes 1 --label new --filter n=8");
  EXPECT_EQ(census(), (Census{{"8 new", 1}, {"16 old", 2}}));
  EXPECT_EQ(sandbox.read("baselines/cpu/run-7.json"), results::to_json(record));
}

TEST_F(BaselineCommand, UpdatesAtOnceAllTakeEffect) {
  write_scenario("t.json", "1..6:+1");
  const std::string script =
      R"(for n in 1 2 3 4 5 6; do "$0" baseline update t.json --processes 2 --label t --filter n=$n & done; wait)";
  sandbox.run({"bash", "-c", script, VKBENCH_EXECUTABLE});
  Census expected = old;
  for (int n = 1; n <= 6; ++n) {
    expected[fmt::format("{} t", n)] = 2;
  }
  EXPECT_EQ(census(), expected);
}

TEST_F(BaselineCommand, AnUpdateThatIsKilledAtAnyStepLeavesAWholeBaseline) {
  if (sandbox.run({"strace", "-o", "trace", "true"}).code != 0) {
    GTEST_SKIP() << "strace is not installed, or may not trace";
  }
  std::filesystem::copy(sandbox.path("baselines/cpu"), sandbox.path("saved"));
  const Census updated{{"8 new", 1}, {"16 new", 1}};
  std::map<Census, int> seen;
  for (const std::string calls : {"/^rename", "/^unlink"}) {
    for (int step = 1, code = -SIGKILL; code == -SIGKILL; ++step) {
      std::filesystem::remove_all(sandbox.path("baselines/cpu"));
      std::filesystem::copy(sandbox.path("saved"), sandbox.path("baselines/cpu"));
      code = sandbox
                 .run(split(fmt::format("strace -o trace -e inject={}:signal=KILL:when={} {} baseline update "
                                        "s.json --processes 1 --label new",
                                        calls, step, VKBENCH_EXECUTABLE),
                            ' '))
                 .code;
      Census found = census();
      seen[found] += code == -SIGKILL ? 1 : 0;
      // The next update builds on the same baseline that a reader saw.
      baseline("update s.json --processes 1 --label next --filter n=8");
      found.erase(found.rbegin()->first);
      found["8 next"] = 1;
      EXPECT_EQ(census(), found) << calls << step;
    }
  }
  EXPECT_THAT(seen, testing::UnorderedElementsAre(testing::Pair(old, testing::Gt(0)),
                                                  testing::Pair(updated, testing::Gt(0))));
}

TEST_F(BaselineCommand, ASignalEndsItsRunAndChangesNothing) {
  write_scenario("endless.json", "8", R"("sustain": 9999, )");
  const pid_t process = sandbox.start({VKBENCH_EXECUTABLE, "baseline", "update", "endless.json"});
  const auto entries = [&] {
    return std::distance(std::filesystem::directory_iterator(sandbox.path("baselines")), {});
  };
  while (entries() == 1) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  kill(process, SIGTERM);
  EXPECT_EQ(sandbox.finish(process).code, 143);
  EXPECT_EQ(entries(), 1);
  EXPECT_EQ(census(), old);
}

}  // namespace
}  // namespace vkbench::test
