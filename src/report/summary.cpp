#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/units.h"
#include "results/pattern.h"
#include "results/series.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using results::Record;
using results::Row;
using results::Series;

/// Of the device's series whose names match, the one with the highest rate at its largest size. Those that
/// may fit a cache count only if all do.
const Series* best_series(const results::Profile& profile, const std::string& pattern) {
  const Series* best = nullptr;
  const auto score = [](const Series& series) {
    return std::pair(!series.plateau_caveats().cached, series.plateau());
  };
  for (const auto& [name, series] : profile.series()) {
    const bool eligible = !series.largest().on_cpu() && !series.largest().is_own() &&
                          results::selected({pattern, "!distribution=*", "!input=*"}, name);
    if (eligible && (best == nullptr || score(series) > score(*best))) {
      best = &series;
    }
  }
  return best;
}

std::string source_of(const Series& series) {
  const Row& row = series.largest();
  return row.variant + (row.n ? " at " + size_text(row.n) : "") +
         (series.plateau_caveats().cached ? ", may fit a cache" : "");
}

}  // namespace

Table winners(const Record& record) {
  std::vector<std::vector<const Row*>> contests;
  std::map<std::string, std::size_t> place_of;
  for (const Row& row : record.rows) {
    results::Fields work = row.params;
    std::erase_if(work, [&](const auto& param) { return row.tuning.contains(param.first); });
    const std::string key =
        join({row.benchmark, row.type, size_text(row.n), join(results::assignments(work)), row.unit});
    if (row.seconds && (row.benchmark == "scan" || row.benchmark == "hotsort")) {
      const std::size_t place = place_of.emplace(key, contests.size()).first->second;
      (place < contests.size() ? contests[place] : contests.emplace_back()).push_back(&row);
    }
  }
  Table table{{{"benchmark"},
               {"type"},
               {"n", true},
               {"params"},
               {"variant"},
               {"rate", true},
               {"× cpu-seq", true},
               {"× cpu-par", true}}};
  for (const std::vector<const Row*>& rows : contests) {
    const auto score = [](const Row* row) { return row->on_cpu() ? 0 : row->rate(); };
    const Row& best =
        **std::max_element(rows.begin(), rows.end(), [&](auto* a, auto* b) { return score(a) < score(b); });
    const auto gain = [&](const std::string& variant) {
      const auto found =
          std::find_if(rows.begin(), rows.end(), [&](const Row* row) { return row->variant == variant; });
      return found != rows.end() ? figure_text(best.rate() / (*found)->rate()) : "";
    };
    const auto is_rival = [&](const Row* row) { return row->variant != best.variant; };
    if (!best.on_cpu() && std::any_of(rows.begin(), rows.end(), is_rival)) {
      table.lines.push_back(
          {{best.benchmark, best.type, size_text(best.n), join(results::assignments(best.params), " "),
            best.variant, rate_text(best.rate(), best.unit), gain("cpu-seq"), gain("cpu-par")}});
    }
  }
  return table;
}

Table summary(const Record& record) {
  const results::Profile profile(record);
  Table table{{{"what"}, {"value", true}, {"from"}}};
  const auto add_rate = [&](const std::string& what, const std::string& pattern) {
    if (const Series* series = best_series(profile, pattern)) {
      table.lines.push_back(
          {{what, rate_text(series->plateau(), series->largest().unit), source_of(*series)}});
    }
  };
  for (const std::string type : {"f32", "f16", "f64", "i32"}) {
    add_rate("Peak " + type, "fma-flops/alu/" + type);
  }
  add_rate("Peak i8 dot product", "fma-flops/dot");
  for (const std::string type : {"f16", "bf16", "i8"}) {
    add_rate("Peak " + type + " matrix", "fma-flops/matrix/" + type);
  }
  add_rate("Memory read", "bandwidth/read");
  add_rate("Memory copy", "bandwidth/copy");
  add_rate("saxpy", "saxpy/bandwidth");
  if (const Series* launch = best_series(profile, "saxpy/empty")) {
    table.lines.push_back({{"Launch latency", time_text(1 / launch->plateau()), launch->largest().id}});
  }
  const Series* scan = best_series(profile, "scan");
  const Series* copy = best_series(profile, "bandwidth/copy");
  if (scan != nullptr && copy != nullptr && scan->largest().n == copy->largest().n) {
    table.lines.push_back({{"Scan", fmt::format("{:.0f}% of copy", 100 * scan->plateau() / copy->plateau()),
                            source_of(*scan)}});
  }
  for (const std::string type : {"u32", "u64"}) {
    add_rate("Sort " + type, "hotsort/*/" + type);
  }
  return table;
}

}  // namespace vkbench::report
