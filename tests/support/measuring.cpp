#include "tests/support/measuring.h"

#include <algorithm>

#include "results/json.h"
#include "support/text.h"

namespace vkbench::test {

Measured Measuring::measure(const std::string& line, const Environment& environment) const {
  std::filesystem::remove(sandbox.path("result.json"));
  Measured measured{sandbox.vkbench(split(line + " -o result.json", ' '), environment)};
  if (std::filesystem::exists(sandbox.path("result.json"))) {
    measured.record = results::read_record(sandbox.path("result.json"));
  }
  return measured;
}

Measured Measuring::once(const std::string& line, const Environment& environment) const {
  return measure(line + " --runs 1 --warmup 0", environment);
}

void Measuring::expect_refusal(const std::string& line, int code, const std::string& text,
                               const Environment& environment) const {
  SCOPED_TRACE(line);
  const Outcome outcome = sandbox.vkbench(split(line, ' '), environment);
  EXPECT_EQ(outcome.code, code);
  EXPECT_THAT(outcome.err, testing::HasSubstr(text));
  EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
  EXPECT_EQ(outcome.out, "");
}

void expect_verified(const Measured& measured, std::size_t rows) {
  EXPECT_EQ(measured.code, 0) << measured.err << measured.out;
  EXPECT_TRUE(measured.record.run.complete);
  EXPECT_EQ(measured.record.rows.size(), rows);
  for (const results::Row& row : measured.record.rows) {
    EXPECT_TRUE(row.verified && row.rate() > 0) << row.id << ": " << row.reason;
  }
}

void expect_verified_where_supported(const Measured& measured, std::size_t rows) {
  Measured supported = measured;
  const std::size_t lacking = std::erase_if(supported.record.rows, [](const results::Row& row) {
    return row.status == results::Status::kUnsupported &&
           testing::Value(
               row.reason,
               testing::ContainsRegex("device lacks|build lacks|lists no matrix|cannot hold its matrices"));
  });
  expect_verified(supported, rows - lacking);
}

std::string around(const std::vector<std::uint64_t>& boundaries) {
  std::vector<std::string> ranges(boundaries.size());
  std::transform(boundaries.begin(), boundaries.end(), ranges.begin(), [](std::uint64_t n) {
    return std::to_string(n - 1) + ".." + std::to_string(n + 1) + ":+1";
  });
  return join(ranges, ",");
}

}  // namespace vkbench::test
