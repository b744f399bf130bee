#include <algorithm>

#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Scenario : public Measuring {
 protected:
  std::vector<std::string> ids(const std::string& line) const {
    const Outcome outcome = sandbox.vkbench(split("run " + line, ' '), lavapipe());
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return split(trim(outcome.out), '\n');
  }

  void expect_bad(const std::string& text, const std::string& message) const {
    sandbox.write("bad.json", text);
    expect_refusal("run bad.json", 2, message);
  }
};

TEST_F(Scenario, QuickIsTheDefaultAndCoversEveryBenchmark) {
  const Measured run = measure("run --validate --max-time 0.01 -o result.csv");
  expect_verified_where_supported(run, ids("--dry-run").size());
  EXPECT_THAT(run.out, testing::ContainsRegex("Summary\n.*Peak f32 .*Launch latency .*% of copy.*Sort u64"));
  EXPECT_EQ(run.record.run.scenario, "quick");
  for (const std::string benchmark : {"saxpy", "fma-flops", "scan", "hotsort", "bandwidth"}) {
    EXPECT_THAT(run.record.rows, testing::Contains(testing::Field(&results::Row::benchmark, benchmark)));
  }
  EXPECT_EQ(split(trim(sandbox.read("result.csv")), '\n').size(), run.record.rows.size() + 1);
}

TEST_F(Scenario, TheBuiltInOnesShareCases) {
  EXPECT_THAT(ids("--list"), ElementsAre(HasSubstr("ci "), HasSubstr("classic "), HasSubstr("mobile "),
                                         HasSubstr("quick "), HasSubstr("standard ")));
  const std::vector<std::string> standard = ids("standard --list");
  for (const std::string name : {"quick", "mobile"}) {
    for (const std::string& id : ids(name + " --list")) {
      EXPECT_THAT(standard, testing::Contains(id));
    }
  }
  EXPECT_GE(ids("ci --list --filter !cpu-* --filter !latency --filter !throughput").size(), 20);
  const Outcome weakest =
      sandbox.vkbench({"run", "mobile", "--dry-run"}, with_profile(lavapipe(), "minimum"));
  EXPECT_EQ(split(trim(weakest.out), '\n'), ids("mobile --list"));
}

TEST_F(Scenario, AxesMultiplyOutHoweverTheyAreTyped) {
  sandbox.write("clean.json", R"({"benchmarks": [{"benchmark": "scan", "variant": "shared", "type": "u32",
      "size": [1000, 2048], "tune": {"local_size": [32, 64]}, "max-time": 0.5, "no-verify": false}]})");
  sandbox.write(
      "typed.json",
      "\xEF\xBB\xBF// Saved on Windows.\r\n"
      R"({"Benchmarks": [{"N": "1e3, 2K", /* "[[" */ "Benchmark": "Scan", "VARIANT": ["Shared"], "type": " U32 ",)"
      "\r\n"
      R"("tune": ["Local-Size=32..64"], "max_time": "0.5", "no_verify": "False", "runs": null}]})");
  EXPECT_THAT(ids("clean.json --list"),
              ElementsAre("scan/shared/u32/n=1000/local_size=32", "scan/shared/u32/n=1000/local_size=64",
                          "scan/shared/u32/n=2048/local_size=32", "scan/shared/u32/n=2048/local_size=64"));
  EXPECT_EQ(ids("typed.json --list"), ids("clean.json --list"));
}

TEST_F(Scenario, FlagsChooseAmongItsCasesOrReplaceItsOptions) {
  EXPECT_THAT(ids("quick --list --variant radix --type u64 -n 77"), ElementsAre("hotsort/radix/u64/n=77"));
  EXPECT_THAT(ids("quick --list --filter alu/f32 -n 77 --tune accum=2"),
              ElementsAre("fma-flops/alu/f32/accum=2"));
  expect_refusal("run --tune acum=2", 2, "none of the cases has the tuning");
  expect_refusal("run --filter sort", 2, "matches no case");
  expect_refusal("run --variant alu --type u32", 2, "unknown type");
}

TEST_F(Scenario, AnInputIsRelativeToItsFile) {
  std::filesystem::create_directory(sandbox.path("suite"));
  sandbox.write("suite/keys.bin", "abcdefgh");
  sandbox.write("suite/own.json", R"({"defaults": {"size": 64, "runs": 3},
      "benchmarks": [{"benchmark": "hotsort", "variant": "cpu-seq", "type": "u32", "input": "keys.bin"}]})");
  const Measured run = measure("run suite/own.json");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().n, 2);
  EXPECT_EQ(run.row().samples.size(), 3);
  EXPECT_EQ(run.record.run.scenario, "own");
  EXPECT_THAT(ids("suite/own.json --list-inputs"), ElementsAre("keys.bin"));
  expect_refusal("run suite/own.json -o suite/own.json", 2, "own.json");
  expect_refusal("run suite/own.json -o csv:suite/keys.bin", 2, "keys.bin");
}

TEST_F(Scenario, AKnownFailureIsShownButDoesNotFailTheRun) {
  sandbox.write("known.json", R"({"benchmarks": [{"benchmark": "saxpy", "variant": "latency", "size": 5000}],
      "threshold": "3%", "thresholds": [{"cases": "latency", "threshold": 20}],
      "known_failures": [{"cases": "saxpy/latency", "reason": "driver bug 12"}]})");
  const Measured run = once("run known.json", with_fault(lavapipe(), "corrupt:min_size=8192"));
  EXPECT_EQ(run.code, 0);
  EXPECT_EQ(run.row().status, results::Status::kWrong);
  EXPECT_EQ(run.record.run.known_failures.at(0).reason, "driver bug 12");
  EXPECT_EQ(run.record.run.thresholds.at(0).fraction, 0.03);
  EXPECT_EQ(run.record.run.thresholds.at(1).fraction, 0.2);
}

TEST_F(Scenario, AMistakeIsNamedWithItsPlace) {
  expect_refusal("run quik", 2, "did you mean \"quick\"?");
  expect_refusal("run absent.json", 2, "cannot read \"absent.json\"");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan"}, {"benchmark": "scan", "sise": 4}]})",
             "\"bad.json\": benchmarks[1]: unknown key \"sise\"; did you mean \"size\"?");
  expect_bad(R"({"benchmark": []})", "did you mean \"benchmarks\"?");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "size": 0}]})",
             "benchmarks[0]: size: \"0\" is too small");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "size": {}}]})", "size: expected text or a number");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "size": 4, "n": 8}]})", "\"size\" is given twice");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "size": 4, "size": 8}]})", "\"size\" is given twice");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "dump": "x"}]})", "unknown key \"dump\"");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan"}, {"benchmark": "scan"}]})", "in an earlier entry too");
  expect_bad(R"({"benchmarks": [{"benchmark": "scan", "size": "1..99999:+1"}]})", "limit of 100000 cases");
  expect_bad(R"({"schema": 2, "novelty": 1, "benchmarks": []})", "schema 2");
  expect_bad(R"({"benchmarks": [{"benchm)", "truncated");
  expect_bad("", "empty");
  expect_bad(std::string("\xFF\xFE{\0}\0", 6), "UTF-16");
  expect_bad("// \"\n" + std::string(1000000, '['), "nests deeper");
  expect_bad(std::string(5 << 20, ' '), "larger than the limit of 4 MiB");
}

}  // namespace
}  // namespace vkbench::test
