#include "results/metric.h"

#include <map>

#include "results/record.h"

namespace vkbench::results {
namespace {

std::string older_headline(const Row& row) {
  if (row.on_cpu() || row.has_user_shader() || row.params.contains("distribution") ||
      row.params.contains("input")) {
    return "";
  }
  const std::map<std::string, std::string> headlines{{"fma-flops/alu", "Peak " + row.type},
                                                     {"fma-flops/dot", "Peak i8 dot product"},
                                                     {"fma-flops/matrix", "Peak " + row.type + " matrix"},
                                                     {"bandwidth/read", "Memory read"},
                                                     {"bandwidth/copy", "Memory copy"},
                                                     {"saxpy/bandwidth", "saxpy"},
                                                     {"saxpy/empty", "Launch latency"},
                                                     {"scan", "Scan"},
                                                     {"hotsort", "Sort " + row.type}};
  const auto found =
      headlines.find(headlines.contains(row.benchmark) ? row.benchmark : row.benchmark + "/" + row.variant);
  return found != headlines.end() ? found->second : "";
}

}  // namespace

Metric metric_of_unit(const std::string& unit) {
  using enum Metric::Ceiling;
  const bool is_arithmetic = unit == "FLOP/s" || unit == "OP/s";
  return {.unit = unit,
          .ceiling = unit == "B/s"   ? kMemory
                     : is_arithmetic ? kArithmetic
                                     : kNone,
          .time_of = unit == "launches/s" ? "launch"
                     : unit == "loads/s"  ? "load"
                                          : "",
          .may_fit_cache = unit == "B/s" || unit == "keys/s"};
}

Metric metric_of_older_row(const Row& row) {
  Metric metric = metric_of_unit(row.metric.unit);
  metric.shows_working_set = row.benchmark == "bandwidth";
  if (metric.shows_working_set && row.variant != "read" && row.variant != "write" && row.variant != "copy") {
    metric.ceiling = Metric::Ceiling::kNone;
  }
  metric.ranks_variants = row.benchmark == "scan" || row.benchmark == "hotsort";
  metric.headline = older_headline(row);
  metric.share_of = row.benchmark == "scan" ? "Memory copy" : "";
  return metric;
}

}  // namespace vkbench::results
