// What `check` takes for the baseline, and what it leaves for CI to publish. The results are made up.
#include <random>

#include "results/json.h"
#include "support/text.h"
#include "tests/support/measuring.h"
#include "tests/support/records.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

class CheckCommand : public Measuring {
 protected:
  CheckCommand() {
    std::filesystem::create_directory(sandbox.path("runs"));
    save("runs/base.json", 1);
    save("same.json", 1.001);
    save("slow.json", 2);
  }

  void save(const std::string& name, double slowdown) const {
    sandbox.write(name, results::to_json(record_of({scan_row(1024, 1e-3 * slowdown)})));
  }

  Outcome run(const std::string& line) const { return sandbox.vkbench(split(line, ' '), lavapipe()); }
};

TEST_F(CheckCommand, NoNewFileJoinsTheBaseline) {
  expect_refusal("check slow.json same.json --baseline runs", 2, "takes one new result");
  expect_refusal("check slow.json --baseline runs same.json", 2, "takes one new result");
  expect_refusal("check slow.json --baseline runs -o runs/verdict.json", 2, "into the baseline");
  expect_refusal("scan -n 8 --baseline runs -o runs/new.json", 2, "into the baseline");
  EXPECT_EQ(run("check same.json --baseline runs -o runs/verdict.md").code, 0);
}

TEST_F(CheckCommand, NoFileIsItsOwnBaselineUnderAnyName) {
  std::filesystem::create_symlink("slow.json", sandbox.path("link.json"));
  sandbox.write("runs/copy.json", "\xef\xbb\xbf" + sandbox.read("slow.json"));
  for (const std::string baseline :
       {"slow.json", "link.json", ".", "runs", "same.json --baseline ./slow.json"}) {
    expect_refusal("check slow.json --baseline " + baseline, 2, "is the same run as");
  }
}

TEST_F(CheckCommand, AFileCountsOnceHoweverItIsNamed) {
  std::filesystem::create_hard_link(sandbox.path("runs/base.json"), sandbox.path("runs/hard.json"));
  std::filesystem::create_symlink("base.json", sandbox.path("runs/soft.json"));
  save("runs/other.json", 1.002);
  EXPECT_THAT(run("check same.json --baseline runs --baseline runs/base.json").out,
              HasSubstr("against 2 baseline runs"));
}

TEST_F(CheckCommand, AChangedWorkCountHidesNoTimeButCalibrationMayChangeIt) {
  results::Record record = results::read_record(sandbox.path("slow.json"));
  record.rows[0].work *= 2;
  sandbox.write("new.json", results::to_json(record));
  const Outcome outcome = run("check new.json --baseline runs --format json");
  EXPECT_EQ(outcome.code, 5);
  EXPECT_THAT(outcome.out, HasSubstr("work count changed from 8192 to 16384, and the time by +100.0%"));
  record.rows[0].tuning["work_items"] = 2;
  sandbox.write("new.json", results::to_json(record));
  EXPECT_EQ(run("check new.json --baseline runs").code, 0);
}

TEST_F(CheckCommand, AThresholdMustMatchACaseBeforeAnythingIsMeasured) {
  const auto scenario = [&](const std::string& pattern) {
    sandbox.write("s.json",
                  R"({"benchmarks": [{"benchmark": "scan", "size": 8}], "thresholds": [{"cases": ")" +
                      pattern + R"(", "threshold": 1}]})");
  };
  scenario("scna");
  for (const std::string line :
       {"check same.json --baseline runs --threshold scna=1% --threshold scan=5%",
        "scan --baseline runs --threshold scna=1%", "ab scan -d 0 -d 0 --threshold scna=1%", "run s.json"}) {
    expect_refusal(line, 2, "\"scna\" matches no case");
  }
  EXPECT_EQ(run("check slow.json --baseline runs --threshold n=1K=300%").code, 0);
  scenario("shared/*/n=8");
  EXPECT_EQ(run("run s.json --list --size 16 --variant cpu-seq").code, 0) << "flags leave it valid";
}

TEST_F(CheckCommand, NoFailureLeavesAnEarlierVerdict) {
  const std::string verdicts = " --verdict v.xml --verdict v.json --verdict md:v --verdict v.txt";
  for (const std::string line :
       {"check absent.json --baseline runs", "check same.json --baseline absent",
        "check same.json --bsaeline runs", "check --baseline runs", "run absent.json --baseline runs",
        "scan -n 0 --baseline runs", "scan --baseline runs --device none", "ab scan"}) {
    SCOPED_TRACE(line);
    ASSERT_EQ(run("check same.json --baseline runs" + verdicts).code, 0);
    EXPECT_NE(run(line + verdicts).code, 0);
    for (const char* file : {"v.xml", "v.json", "v", "v.txt"}) {
      EXPECT_THAT(sandbox.read(file), HasSubstr("ended before it reached a verdict"));
    }
  }
  ASSERT_EQ(run("check same.json --baseline runs -o v.xml").code, 0);
  measure("scan -n 8 --baseline runs --verdict v.xml", with_fault(lavapipe(), "crash"));
  EXPECT_THAT(sandbox.read("v.xml"), HasSubstr(R"(errors="1")"));

  const std::string result = sandbox.read("same.json");
  EXPECT_EQ(run("check same.json --baseline absent -o same.json").code, 2);
  EXPECT_EQ(sandbox.read("same.json"), result);
}

TEST_F(CheckCommand, JunitIsWellFormedWhateverTheTextAndAFailureHasABody) {
  const std::vector<std::string> pieces{"<",
                                        "&",
                                        "\"",
                                        "]]>",
                                        "\x01",
                                        "\x1b",
                                        "\xff",
                                        "\xef",
                                        "\xbf",
                                        "\xef\xbf\xbe",
                                        "\xef\xbf\xbf",
                                        "\xed\xa0\x80",
                                        "{}",
                                        "é",
                                        "\n",
                                        std::string(1, '\0')};
  std::mt19937 random(1);
  results::Record record = results::read_record(sandbox.path("slow.json"));
  record.run.label = join(pieces, "");
  for (std::uint64_t n = 1; n <= 100; ++n) {
    results::Row& row = record.rows.emplace_back(scan_row(n, 1));
    row.status = results::Status::kFailed;
    for (int i = 0; i < 6; ++i) {
      row.reason += pieces[random() % pieces.size()];
    }
    row.id += "/" + row.reason;
  }
  sandbox.write("new.json", results::to_json(record));
  ASSERT_EQ(run("check new.json --baseline runs -o v.xml").code, 3);
  const Outcome parsed =
      sandbox.run({"/usr/bin/python3", "-c",
                   "import xml.etree.ElementTree as x; t = x.parse('v.xml'); "
                   "print(t.find('.//failure').text, sum(1 for e in t.iter('error') if e.text))"});
  EXPECT_THAT(parsed.out, testing::MatchesRegex("slower: time \\+100.0%.*limit 5% 100\n")) << parsed.err;
}

}  // namespace
}  // namespace vkbench::test
