#include "report/comparison_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "report/record_report.h"
#include "report/units.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using results::Comparison;
using results::Row;
using results::Series;

constexpr std::size_t kRunsBesideReference = 2;  // more would not fit a terminal

/// One run's part of a line.
struct Entry {
  std::string rate = "-";
  std::string ratio;
  std::string extra;
};

using Group = std::vector<std::size_t>;

std::vector<Group> groups(std::size_t runs) {
  std::vector<Group> all{{0}};
  for (std::size_t run = 1; run < runs; ++run) {
    if (all.back().size() > kRunsBesideReference) {
      all.push_back({0});
    }
    all.back().push_back(run);
  }
  return all;
}

Table side_by_side(const Group& group, const std::string& extra) {
  Table table{{{"case"}, {"unit"}}};
  for (const std::size_t run : group) {
    table.columns.insert(table.columns.end(), {{run_tag(run), true}, {"ratio", true}, {extra, true}});
  }
  return table;
}

void add_line(Table& table, const Group& group, const std::string& name, const std::string& unit,
              const std::function<Entry(std::size_t)>& entry_for) {
  Table::Line& line = table.lines.emplace_back(Table::Line{{name, unit}});
  for (const std::size_t run : group) {
    const Entry entry = entry_for(run);
    line.cells.insert(line.cells.end(), {entry.rate, run == 0 ? "" : entry.ratio, entry.extra});
  }
}

std::string ratio_text(double ratio) {
  return ratio < 0.1 ? fmt::format("{:.2g}×", ratio) : fmt::format("{:.{}f}×", ratio, ratio < 100 ? 2 : 0);
}

std::string marks(const Row& row, const results::Caveats& caveats, bool unlike) {
  const std::string letters =
      fmt::format("{}{}{}{}{}", caveats.launch_bound ? "L" : "", caveats.cached ? "C" : "",
                  caveats.throttled ? "T" : "", unlike ? "D" : "", row.verified ? "" : "U");
  return letters.empty() ? "" : letters + " ";
}

bool is_at_full_speed(const Series& series) {
  const results::Caveats caveats = series.headline_caveats();
  return !caveats.cached && !caveats.launch_bound;
}

Entry headline_entry(const Series* series, const Series* reference, const RateScale& scale) {
  if (series == nullptr) {
    return {};
  }
  const Row& row = series->largest();
  const bool unlike = reference != nullptr && Comparison::Case{&row, {&reference->largest(), &row}}.unlike(1);
  const bool fair = reference != nullptr && is_at_full_speed(*series) && is_at_full_speed(*reference);
  return {.rate = marks(row, series->headline_caveats(), unlike) + scale.figure(series->headline_rate()),
          .ratio = fair ? ratio_text(series->headline_rate() / reference->headline_rate()) : "",
          .extra = size_text(row.n)};
}

Table headline(const Comparison& comparison, const Group& group) {
  const auto find = [&](std::size_t run, const std::string& name) {
    const auto& all = comparison.runs[run].series();
    return all.contains(name) ? &all.at(name) : nullptr;
  };
  std::map<std::string, const Series*> shown;
  for (const std::size_t run : group) {
    for (const auto& [name, series] : comparison.runs[run].series()) {
      if (!series.largest().on_cpu()) {
        shown.emplace(name, &series);
      }
    }
  }
  Table table = side_by_side(group, "at n");
  for (const auto& named : shown) {
    const RateScale scale(named.second->headline_rate(), named.second->largest().metric.unit);
    add_line(table, group, named.first, scale.unit, [&](std::size_t run) {
      return headline_entry(find(run, named.first), find(0, named.first), scale);
    });
  }
  return table;
}

Entry case_entry(const Comparison::Case& each, std::size_t run, const results::Curves& curves,
                 const RateScale& scale) {
  const Row* row = each.rows[run];
  if (row == nullptr || !row->seconds) {
    return row == nullptr ? Entry{} : Entry{to_string(row->status)};
  }
  const results::Caveats caveats = curves.series().at(series_name(*row)).caveats(*row);
  const auto ratio = each.ratio(run);
  const auto share = curves.share(*row);
  return {.rate = marks(*row, caveats, each.unlike(run)) + scale.figure(row->rate()),
          .ratio = ratio ? ratio_text(*ratio) : "",
          .extra = share ? fmt::format("{:.0f}%", *share * 100) : ""};
}

Table cases(const Comparison& comparison, const Comparison::Benchmark& benchmark, const Group& group) {
  Table table = side_by_side(group, "share");
  for (const Comparison::Case& each : benchmark.cases) {
    const auto measured =
        std::ranges::find_if(each.rows, [](const Row* row) { return row != nullptr && row->seconds; });
    const RateScale scale = measured == each.rows.end()
                                ? RateScale(0, "")
                                : RateScale((*measured)->rate(), (*measured)->metric.unit);
    add_line(table, group, each.first->id.substr(each.first->id.find('/') + 1), scale.unit,
             [&](std::size_t run) { return case_entry(each, run, comparison.runs[run], scale); });
  }
  if (benchmark.common > 0) {
    add_line(table, group, "geometric mean of " + std::to_string(benchmark.common), "",
             [&](std::size_t run) { return Entry{"", ratio_text(benchmark.means[run])}; });
  }
  return table;
}

}  // namespace

std::string run_tag(std::size_t run) { return "R" + std::to_string(run + 1); }

Table device_table(const std::vector<results::Curves>& runs) {
  Table table{{{"run"}, {"name"}, {"driver"}, {"started"}}};
  for (const results::Curves& curves : runs) {
    const results::Record& record = curves.record();
    std::vector<std::string> notes = warnings(record);
    if (record.device && !record.run.label.empty()) {
      notes.insert(notes.begin(), record.device->name + ".");
    }
    table.lines.push_back({{run_tag(table.lines.size()), record.title(),
                            record.device ? record.device->driver : "", record.run.started},
                           join(notes, " ")});
  }
  return table;
}

Document describe(const Comparison& comparison) {
  Document document{"Comparison of " + count_text(comparison.runs.size(), "run"),
                    {device_table(comparison.runs)}};
  auto& blocks = document.blocks;
  blocks.emplace_back(Paragraph{
      "Ratios are to R1; higher is faster. A share is of that device's own measured bandwidth or peak. "
      "Marks: L launch-bound, C fits a cache, T throttled, D different timer or revision than R1, "
      "U unverified, - not run."});
  blocks.emplace_back(Heading{"Each device at its largest size"});
  for (const Group& group : groups(comparison.runs.size())) {
    blocks.emplace_back(headline(comparison, group));
  }
  for (const Comparison::Benchmark& benchmark : comparison.benchmarks) {
    blocks.emplace_back(Heading{benchmark.name});
    for (const Group& group : groups(comparison.runs.size())) {
      blocks.emplace_back(cases(comparison, benchmark, group));
    }
  }
  return document;
}

}  // namespace vkbench::report
