#include "tests/support/records.h"

#include "results/statistics.h"

namespace vkbench::test {

results::Row scan_row(std::uint64_t n, double seconds, const std::string& variant) {
  results::Row row{.id = "scan/" + variant + "/u32/n=" + std::to_string(n),
                   .benchmark = "scan",
                   .variant = variant,
                   .type = "u32",
                   .n = n,
                   .verified = true,
                   .timer = "gpu",
                   .work = 8 * n,
                   .metric = results::metric_of_unit("B/s"),
                   .working_set = 8 * n,
                   .wall_seconds = seconds,
                   .timer_step = 32e-9};
  for (const double factor : {0.999, 1.0, 1.001, 1.0, 1.0, 1.0}) {
    row.samples.push_back({seconds * factor});
  }
  row.seconds = results::summarize(row.samples, row.timer_step);
  return row;
}

results::Record record_of(std::vector<results::Row> rows) {
  return {
      .tool = {.version = "0.1.0"},
      .run = {.started = "2027-01-02T14:00:00Z", .complete = true},
      .device =
          results::Device{
              "Test GPU (LLVM 15.0.6)", 1, 2, "Test 1.0", "discrete", {{"/heaps/0/size", std::int64_t{8}}}},
      .rows = std::move(rows)};
}

}  // namespace vkbench::test
