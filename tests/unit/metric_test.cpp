#include "results/metric.h"

#include <gtest/gtest.h>

#include "cases/expand.h"
#include "measure/measurement.h"
#include "results/json.h"
#include "suites/registry.h"
#include "tests/support/records.h"

namespace vkbench::test {
namespace {

std::vector<results::Row> blank_rows_of_every_variant() {
  std::vector<results::Row> rows;
  for (const Benchmark& benchmark : suites::all_benchmarks()) {
    if (benchmark.name != "kernel") {
      std::ranges::transform(cases::expand(benchmark, {}), std::back_inserter(rows), measure::blank_row);
    }
  }
  return rows;
}

TEST(Metrics, OfOlderRowsAreThoseThatTheirVariantsHaveToday) {
  const std::vector<results::Row> rows = blank_rows_of_every_variant();
  ASSERT_GT(rows.size(), 100);
  for (const results::Row& row : rows) {
    // No file without metrics has this variant.
    EXPECT_EQ(results::metric_of_older_row(row) == row.metric, row.variant != "atomic") << row.id;
  }
}

TEST(Metrics, SurviveAResultFile) {
  for (const results::Row& blank : blank_rows_of_every_variant()) {
    results::Row row = scan_row(8, 1);
    row.metric = blank.metric;
    EXPECT_TRUE(results::parse_record(results::to_json(record_of({row})), "").rows.at(0).metric == row.metric)
        << blank.id;
  }
}

}  // namespace
}  // namespace vkbench::test
