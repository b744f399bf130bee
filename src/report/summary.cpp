#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/units.h"
#include "results/series.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using results::Row;
using results::Series;

/// The item with that key in a list that keeps the order of first mention.
template <typename Item>
Item& item_for(const std::string& key, std::map<std::string, std::size_t>& places, std::vector<Item>& items) {
  const std::size_t place = places.emplace(key, items.size()).first->second;
  return place < items.size() ? items[place] : items.emplace_back();
}

/// The variants that did the same work.
struct Ranking {
  std::vector<std::string> cells;  // that name the quickest on the device
  std::string unit;
  double best = 0;
  std::map<std::string, double> rates;  // of the first row of each variant
};

/// For each headline, the largest size of the series that is quickest there. Those that may fit a cache count
/// only if all do.
std::vector<Row> headline_rows(const results::Rows& rows) {
  std::vector<Row> largest;
  std::map<std::string, std::size_t> places;
  for (const Row& row : rows) {
    if (row.seconds && !row.metric.headline.empty()) {
      Row& known = item_for(results::series_name(row), places, largest);
      known = !known.seconds || row.n > known.n ? row : known;
    }
  }
  const auto score = [](const Row& row) {
    const Series series{.rows = {&row}};
    return std::pair(!series.headline_caveats().cached, series.headline_rate());
  };
  std::vector<Row> best;
  places.clear();
  for (const Row& row : largest) {
    Row& leader = item_for(row.metric.headline, places, best);
    leader = !leader.seconds || score(row) > score(leader) ? row : leader;
  }
  return best;
}

std::string headline_value(const Row& row, const std::vector<Row>& all) {
  const auto rate_of = [](const Row& each) { return Series{.rows = {&each}}.headline_rate(); };
  const auto whole =
      std::ranges::find(all, row.metric.share_of, [](const Row& each) { return each.metric.headline; });
  if (whole != all.end() && whole->n == row.n) {
    return fmt::format("{:.0f}% of {}", 100 * rate_of(row) / rate_of(*whole), whole->variant);
  }
  return row.metric.time_of.empty() ? rate_text(rate_of(row), row.metric.unit) : time_text(1 / rate_of(row));
}

}  // namespace

Table winners(const results::Rows& rows) {
  std::vector<Ranking> rankings;
  std::map<std::string, std::size_t> places;
  std::set<std::string> on_cpu;
  for (const Row& row : rows) {
    if (!row.seconds || !row.metric.ranks_variants) {
      continue;
    }
    results::Fields work = row.params;
    std::erase_if(work, [&](const auto& param) { return row.tuning.contains(param.first); });
    const std::string key =
        join({row.benchmark, row.type, size_text(row.n), join(results::assignments(work)), row.metric.unit});
    Ranking& ranking = item_for(key, places, rankings);
    ranking.rates.emplace(row.variant, row.rate());
    if (row.on_cpu()) {
      on_cpu.insert(row.variant);
    } else if (row.rate() > ranking.best) {
      ranking.cells = {row.benchmark, row.type, size_text(row.n), join(results::assignments(row.params), " "),
                       row.variant};
      ranking.unit = row.metric.unit;
      ranking.best = row.rate();
    }
  }
  Table table{.columns = {{"benchmark"}, {"type"}, {"n", true}, {"params"}, {"variant"}, {"rate", true}}};
  for (const std::string& variant : on_cpu | std::views::reverse) {
    table.columns.push_back({.title = "× " + variant, .numeric = true});
  }
  for (Ranking& ranking : rankings) {
    if (ranking.best > 0 && ranking.rates.size() > 1) {
      ranking.cells.push_back(rate_text(ranking.best, ranking.unit));
      for (const std::string& variant : on_cpu | std::views::reverse) {
        ranking.cells.push_back(
            ranking.rates.contains(variant) ? figure_text(ranking.best / ranking.rates[variant]) : "");
      }
      table.lines.push_back({.cells = std::move(ranking.cells)});
    }
  }
  return table;
}

Table summary(const results::Rows& rows) {
  std::vector<Row> best = headline_rows(rows);
  // The device's own limits come first: arithmetic, then memory.
  std::ranges::stable_sort(best, std::greater(), [](const Row& row) {
    return row.metric.share_of.empty() ? row.metric.ceiling : results::Metric::Ceiling::kNone;
  });
  Table table{.columns = {{"what"}, {"value", true}, {"from"}}};
  for (const Row& row : best) {
    const std::string source = row.variant + (row.n ? " at " + size_text(row.n) : "") +
                               (Series{.rows = {&row}}.headline_caveats().cached ? ", may fit a cache" : "");
    table.lines.push_back({.cells = {row.metric.headline, headline_value(row, best), source}});
  }
  return table;
}

}  // namespace vkbench::report
