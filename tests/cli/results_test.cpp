#include <gmock/gmock.h>

#include "results/json.h"
#include "tests/support/drivers.h"
#include "tests/support/process.h"
#include "tests/support/records.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Results : public testing::Test, public Sandbox {
 protected:
  Results() {
    results::Record record =
        record_of({scan_row(1 << 20, 2e-5), scan_row(1 << 26, 1e-3), scan_row(1 << 20, 1e-3, "cpu-seq")});
    write("a.json", results::to_json(record));
    record.run.label = "=1+1 <script>|\xff";
    record.rows = {scan_row(1 << 20, 4e-5), scan_row(1 << 26, 2e-3), scan_row(64, 4e-6)};
    write("b.json", results::to_json(record));
  }

  void expect_valid(const std::string& schema, const std::string& file) const {
    const Outcome outcome =
        run({"/usr/bin/python3", "-m", "jsonschema", "-i", file, VKBENCH_SOURCE_DIR "/schemas/" + schema});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
  }
};

TEST_F(Results, JsonSurvivesARoundTripWithABomAndOtherLetterCase) {
  std::string text = read("a.json");
  text.replace(text.find("\"results\""), 9, "\"extra\": [1],\r\n\"Results\"");
  write("c.json", "\xef\xbb\xbf" + text);
  EXPECT_EQ(vkbench({"report", "c.json", "--format", "json"}).out, read("a.json"));
}

TEST_F(Results, BadFilesAreRefusedWithTheirNameAndTheCause) {
  const std::map<std::string, std::string> files{{"empty", ""},
                                                 {"truncated", read("a.json").substr(0, 300)},
                                                 {"UTF-16", std::string("\xff\xfe{\0", 4)},
                                                 {"not a vkbench result", "[1]"},
                                                 {"newer vkbench", R"({"schema": 2, "results": []})"},
                                                 {"32 levels", std::string(100000, '[')}};
  for (const auto& [cause, bytes] : files) {
    write("bad.json", bytes);
    const Outcome outcome = vkbench({"compare", "a.json", "bad.json"});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.json"), HasSubstr(cause)));
  }
  resize_file(path("bad.json"), results::kLargestFile + 1);
  EXPECT_THAT(vkbench({"report", "bad.json"}).err, HasSubstr("larger than the limit of 1 GiB"));
}

TEST_F(Results, ATableHasEachRowOnceHoweverLongItIs) {
  for (const std::uint64_t count : {1000, 1001, 1002}) {
    results::Record record = record_of({});
    for (std::uint64_t n = 1; n <= count; ++n) {
      record.rows.push_back(scan_row(n, 1e-3));
    }
    record.rows.insert(record.rows.begin() + 1, scan_row(1, 1e-3, "other"))->benchmark = "saxpy";
    write("long.json", results::to_json(record));
    const std::string out = vkbench({"report", "long.json", "--format", "markdown"}).out;
    std::uint64_t lines = 0;
    for (std::size_t at = 0; (at = out.find("\n| shared ", at + 1)) != std::string::npos;) {
      ++lines;
    }
    EXPECT_EQ(lines, count);
    EXPECT_GT(out.find("\n| other "), out.rfind("\n| shared "));
    EXPECT_THAT(out, HasSubstr("\n| other "));
  }
}

TEST_F(Results, OutputsNeverReplaceInputs) {
  const std::string before = read("a.json");
  EXPECT_EQ(vkbench({"report", "a.json", "-o", "./a.json"}).code, 2);
  EXPECT_EQ(vkbench({"compare", "b.json", "a.json", "-o", "a.json"}).code, 2);
  EXPECT_EQ(vkbench({"check", "b.json", "--baseline", "a.json", "-o", "a.json"}).code, 2);
  EXPECT_EQ(read("a.json"), before);
}

TEST_F(Results, LabelsStayText) {
  ASSERT_EQ(vkbench({"report", "b.json", "-o", "r.csv", "-o", "r.md", "-o", "r.html"}).code, 0);
  EXPECT_THAT(read("r.csv"), HasSubstr(",'=1+1"));
  EXPECT_THAT(read("r.md"), HasSubstr(R"(\<script\>\|)"));
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script"))));
}

TEST_F(Results, CheckWritesEveryKindOfVerdict) {
  EXPECT_EQ(
      vkbench({"check", "b.json", "--baseline", "a.json", "-o", "v.xml", "-o", "v.json", "-o", "v.md"}).code,
      1);
  EXPECT_THAT(read("v.xml"), HasSubstr(R"(tests="4" failures="2" errors="0" skipped="1")"));
  EXPECT_THAT(read("v.json"), HasSubstr(R"("decision": "regression")"));
  EXPECT_THAT(read("v.md"), HasSubstr("+100.0%"));
}

TEST_F(Results, CompareKeepsEveryRowAndAveragesTheCommonOnes) {
  const std::string table = vkbench({"compare", "a.json", "b.json"}).out;
  EXPECT_THAT(table, testing::ContainsRegex("geometric mean of 2 +0.50×"));
  EXPECT_THAT(table, testing::ContainsRegex("shared/u32/n=64 +MB/s +- +L 128.0"));
  EXPECT_THAT(table, HasSubstr("cpu-seq"));
}

TEST_F(Results, OtherToolsGetTheirOwnFields) {
  const auto as = [&](const char* format) { return vkbench({"report", "a.json", "--format", format}).out; };
  EXPECT_THAT(as("google-benchmark"), HasSubstr(R"("real_time":20000.0)"));
  EXPECT_THAT(as("github-action"), HasSubstr(R"("value": 419.43)"));
  EXPECT_THAT(as("bencher"), HasSubstr(R"("lower_value": 19968.0)"));
}

TEST_F(Results, ABrowserFindsTheChartsInThePage) {
  ASSERT_EQ(vkbench({"compare", "a.json", "b.json", "-o", "r.html"}).code, 0);
  if (run({"chromium", "--version"}).code != 0 && !in_ci()) {
    GTEST_SKIP() << "Chromium is not installed";
  }
  const Outcome page = run({"chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                            "--user-data-dir=profile", "--dump-dom", path("r.html")});
  EXPECT_THAT(page.out,
              AllOf(HasSubstr("<polyline"), HasSubstr("&lt;script&gt;"), HasSubstr("from n = 2^20")))
      << page.err;
}

TEST_F(Results, PeakBarsSetLikeAgainstLike) {
  const std::string saved = VKBENCH_SOURCE_DIR "/results/";
  ASSERT_EQ(vkbench({"compare", saved + "h100.json", saved + "lavapipe.json", "-o", "r.html"}).code, 0);
  EXPECT_THAT(run({"cat", "r.html"}).out,
              AllOf(HasSubstr(">bandwidth u32 copy<"), HasSubstr(">bandwidth u32 shared<"),
                    HasSubstr(">fma-flops f16 alu<"), HasSubstr(">fma-flops f16 matrix<")));
  // CUB is quickest on equal keys.
  EXPECT_THAT(
      vkbench({"report", saved + "h100-peer-cuda.json", "--format", "html"}).out,
      HasSubstr(
          "<small>R1, radix, n = 2^28</small></p><div class=\"bar c0\" style=\"width:100.0%\"></div></figure>"
          "<figure><figcaption>hotsort u32-pairs"));
}

TEST_F(Results, BuiltInScenariosFitTheirSchema) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(VKBENCH_SOURCE_DIR "/scenarios")) {
    if (file.path().extension() == ".json") {
      write("s.json", run({"grep", "-v", "^ *//", file.path()}).out);
      expect_valid("scenario.schema.json", "s.json");
    }
  }
}

TEST_F(Results, ABaselineMovesOnlyWhenUpdatedAndFitsTheSchema) {
  write(
      "s.json",
      R"({"benchmarks": [{"benchmark": "saxpy", "variant": "bandwidth", "size": 4096, "max-time": 0.05}]})");
  const auto baseline = [&](const char* action, const char* count) {
    return vkbench({"baseline", action, "s.json", "--processes", count}).code;
  };
  EXPECT_EQ(baseline("update", "1"), 2);
  ASSERT_EQ(baseline("create", "2"), 0);
  EXPECT_EQ(baseline("create", "1"), 2);
  const std::filesystem::path home = *std::filesystem::directory_iterator(path("baselines"));
  const results::Tuning tuning{{"local_size", 24}, {"vectors", 3}};  // no search tries this
  results::Record first = results::read_record(home / "run-1.json");
  first.rows.at(0).tuning = tuning;
  write(home / "run-1.json", results::to_json(first));
  ASSERT_EQ(baseline("update", "1"), 0);
  EXPECT_FALSE(exists(home / "run-2.json"));
  EXPECT_EQ(results::read_record(home / "run-1.json").rows.at(0).tuning, tuning);
  expect_valid("result.schema.json", home / "run-1.json");
  results::Record later = results::read_record(home / "run-1.json");
  later.run.started = "2099-01-01T00:00:00Z";
  write("later.json", results::to_json(later));
  EXPECT_EQ(vkbench({"check", "later.json", "--baseline", "baselines", "--threshold", "1000"}).code, 0);
  EXPECT_EQ(vkbench({"check", "a.json", "--baseline", "baselines"}).code, 5);
  ASSERT_EQ(vkbench({"baseline", "update", "s.json", "--processes", "1", "--retune"}).code, 0);
  EXPECT_NE(results::read_record(home / "run-1.json").rows.at(0).tuning, tuning);
}

}  // namespace
}  // namespace vkbench::test
