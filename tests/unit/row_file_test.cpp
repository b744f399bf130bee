#include "results/row_file.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "results/json.h"
#include "tests/support/records.h"

namespace vkbench::results {
namespace {

/// Has every kind of value, and text that reading a result file would tidy.
Row odd_row(std::uint64_t n) {
  Row row = test::scan_row(n, 1.0 / static_cast<double>(3 + n));
  row.params = {{"TILE", std::int64_t{-1}}, {"On", true}};
  row.details = {{"Name", std::string(" \xff")}, {"whole", 2.0}, {"count", std::int64_t{2}}};
  row.seed = ~n;
  row.samples.emplace_back(n % 400 + 1, 0.1);
  row.phases = {{"Local", 0.25}};
  row.sustained = {{1, 2, 40}, {2, 3, std::nullopt}};
  row.tuning = {{"local_size", 64}};
  row.fallbacks = {"a", ""};
  if (n % 3 == 0) {
    row.status = Status::kWrong;
    row.seconds.reset();
    row.n.reset();
  }
  return row;
}

TEST(RowFile, GivesRowsBackExactlyAndInOrderHoweverManyThereAre) {
  std::vector<std::uint64_t> sizes(500);  // several times what is held in memory
  std::iota(sizes.begin(), sizes.end(), 1);
  std::shuffle(sizes.begin(), sizes.end(), std::mt19937(5));
  RowFile file;
  for (const std::uint64_t n : sizes) {
    file.put(2 * n, odd_row(n));
    if (n % 250 == 0) {
      EXPECT_EQ(file.rows().back().benchmark, "scan");
    }
  }
  std::uint64_t n = 0;
  for (const Row& row : file.rows()) {
    const Row expected = odd_row(++n);
    EXPECT_EQ(to_json(test::record_of({row})), to_json(test::record_of({expected})));
    EXPECT_EQ(row.details, expected.details);
    EXPECT_EQ(row.samples, expected.samples);
  }
  EXPECT_EQ(n, sizes.size());
}

}  // namespace
}  // namespace vkbench::results
