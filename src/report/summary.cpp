#include "report/summary.h"

#include <fmt/format.h>

#include <map>
#include <set>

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
const Series* best_series(const results::Curves& curves, const std::string& pattern) {
  const Series* best = nullptr;
  const auto score = [](const Series& series) {
    return std::pair(!series.headline_caveats().cached, series.headline_rate());
  };
  for (const auto& [name, series] : curves.series()) {
    const bool eligible = !series.largest().on_cpu() && !series.largest().has_user_shader() &&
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
         (series.headline_caveats().cached ? ", may fit a cache" : "");
}

/// The variants that did one scan or sort.
struct Contest {
  std::vector<std::string> work;  // the first cells, of the quickest on the device
  std::string unit;
  double best = 0;
  std::map<std::string, double> rates;  // of the first row of each variant
};

std::vector<Contest> contests_of(const results::Rows& rows) {
  const auto competes = [](const Row& row) {
    return row.seconds && (row.benchmark == "scan" || row.benchmark == "hotsort");
  };
  std::map<std::string, std::set<std::string>> variants;
  for (const Row& row : rows) {
    variants[row.benchmark].insert(row.variant);
  }
  std::vector<Contest> contests;
  std::map<std::string, std::size_t> place_of;
  for (const Row& row : rows) {
    if (!competes(row) || variants[row.benchmark].size() == 1) {
      continue;
    }
    results::Fields work = row.params;
    std::erase_if(work, [&](const auto& param) { return row.tuning.contains(param.first); });
    const std::string key =
        join({row.benchmark, row.type, size_text(row.n), join(results::assignments(work)), row.unit});
    const std::size_t place = place_of.emplace(key, contests.size()).first->second;
    Contest& contest = place < contests.size() ? contests[place] : contests.emplace_back();
    contest.rates.emplace(row.variant, row.rate());
    if (!row.on_cpu() && row.rate() > contest.best) {
      contest.work = {row.benchmark, row.type, size_text(row.n), join(results::assignments(row.params), " "),
                      row.variant};
      contest.unit = row.unit;
      contest.best = row.rate();
    }
  }
  return contests;
}

Record largest_of_each_series(const results::Rows& rows) {
  Record record;
  std::map<std::string, std::size_t> place_of;
  for (const Row& row : rows) {
    if (row.seconds) {
      const std::size_t place = place_of.emplace(results::series_name(row), record.rows.size()).first->second;
      if (place == record.rows.size()) {
        record.rows.push_back(row);
      } else if (row.n > record.rows[place].n) {
        record.rows[place] = row;
      }
    }
  }
  return record;
}

}  // namespace

Table winners(const results::Rows& rows) {
  Table table{{{"benchmark"},
               {"type"},
               {"n", true},
               {"params"},
               {"variant"},
               {"rate", true},
               {"× cpu-seq", true},
               {"× cpu-par", true}}};
  for (Contest& contest : contests_of(rows)) {
    const auto gain = [&](const std::string& variant) {
      return contest.rates.contains(variant) ? figure_text(contest.best / contest.rates[variant]) : "";
    };
    if (contest.best > 0 && contest.rates.size() > 1) {
      contest.work.insert(contest.work.end(),
                          {rate_text(contest.best, contest.unit), gain("cpu-seq"), gain("cpu-par")});
      table.lines.push_back({std::move(contest.work)});
    }
  }
  return table;
}

Table summary(const results::Rows& rows) {
  const Record record = largest_of_each_series(rows);
  const results::Curves curves(record);
  Table table{{{"what"}, {"value", true}, {"from"}}};
  const auto add_rate = [&](const std::string& what, const std::string& pattern) {
    if (const Series* series = best_series(curves, pattern)) {
      table.lines.push_back(
          {{what, rate_text(series->headline_rate(), series->largest().unit), source_of(*series)}});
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
  if (const Series* launch = best_series(curves, "saxpy/empty")) {
    table.lines.push_back({{"Launch latency", time_text(1 / launch->headline_rate()), launch->largest().id}});
  }
  const Series* scan = best_series(curves, "scan");
  const Series* copy = best_series(curves, "bandwidth/copy");
  if (scan != nullptr && copy != nullptr && scan->largest().n == copy->largest().n) {
    table.lines.push_back(
        {{"Scan", fmt::format("{:.0f}% of copy", 100 * scan->headline_rate() / copy->headline_rate()),
          source_of(*scan)}});
  }
  for (const std::string type : {"u32", "u64"}) {
    add_rate("Sort " + type, "hotsort/*/" + type);
  }
  return table;
}

}  // namespace vkbench::report
