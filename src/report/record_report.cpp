#include "report/record_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/summary.h"
#include "report/units.h"
#include "results/pattern.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using results::Record;
using results::Row;

std::string interval_text(const results::Seconds& seconds) {
  if (!seconds.interval) {
    return "?";
  }
  const double reach =
      std::max(seconds.interval->high - seconds.median, seconds.median - seconds.interval->low);
  const double percent = 100 * reach / seconds.median;
  return fmt::format("{:.{}f}%", percent, percent < 0.095 ? 2 : 1);
}

Table::Line line_for(const Row& row, const results::RunInfo& run) {
  Table::Line line{
      .cells = {row.variant, row.type, size_text(row.n), join(results::assignments(row.params), " ")},
      .note = remarks(row),
      .alarming = row.status == results::Status::kFailed || row.status == results::Status::kWrong};
  if (row.seconds) {
    const RateScale scale(row.rate(), row.metric.unit);
    line.cells.insert(line.cells.end(),
                      {time_text(row.seconds->median), interval_text(*row.seconds), scale.figure(row.rate()),
                       scale.figure(row.rate_at(row.seconds->mean)),
                       scale.figure(row.rate_at(row.seconds->min)), scale.unit, row.timer});
  } else if (const auto known = results::known_failure(run, row.id)) {
    line.note += " (known failure: " + *known + ")";
  }
  return line;
}

/// One for each benchmark.
std::vector<std::pair<std::string, Table>> tables_of(const results::RunInfo& run, const results::Rows& rows) {
  const Table empty{{{"variant"},
                     {"type"},
                     {"n", true},
                     {"params"},
                     {"time", true},
                     {"±", true},
                     {"rate", true},
                     {"mean", true},
                     {"best", true},
                     {"unit"},
                     {"timer"}}};
  std::vector<std::pair<std::string, Table>> tables;
  std::map<std::string, std::size_t> place_of;
  for (const Row& row : rows) {
    const std::size_t place = place_of.emplace(row.benchmark, tables.size()).first->second;
    Table& table = (place < tables.size() ? tables[place] : tables.emplace_back(row.benchmark, empty)).second;
    table.lines.push_back(line_for(row, run));
  }
  return tables;
}

std::string origin(const Record& record) {
  std::vector<std::string> parts;
  if (record.device) {
    parts = {record.run.label.empty() ? "" : record.device->name, "Driver " + record.device->driver};
  }
  parts.insert(parts.end(), {"vkbench " + record.tool.version, record.run.scenario, record.run.started});
  std::erase(parts, "");
  return join(parts);
}

}  // namespace

std::vector<std::string> warnings(const Record& record) {
  std::vector<std::string> found;
  if (record.device && record.device->type == "software") {
    found.emplace_back("This is a software device: the figures measure the CPU, not a GPU.");
  }
  if (!record.run.complete) {
    found.emplace_back("This run is incomplete: the cases that it never reached have no row.");
  }
  return found;
}

std::string remarks(const Row& row) {
  if (!row.seconds) {
    return to_string(row.status) + ": " + row.reason;
  }
  std::vector<std::string> found;
  if (!row.verified) {
    found.emplace_back("unverified");
  }
  for (const auto& [key, verb] :
       {std::pair{results::kWrittenShare, "wrote"}, {results::kChangedShare, "changed"}}) {
    if (row.details.contains(key)) {
      const double percent = std::min(100 * row.positive(key).value_or(0), 99.9);
      found.push_back(fmt::format("{} {:.3g}% of its output", verb, percent));
    }
  }
  if (row.drift) {
    found.push_back("drift " + change_text(*row.drift));
  }
  if (!row.metric.time_of.empty() && row.work > 1) {
    found.push_back(time_text(1 / row.rate()) + " a " + row.metric.time_of);
  }
  if (row.metric.shows_working_set) {
    found.push_back(bytes_text(row.working_set));
  }
  if (const auto clock = row.details.find(results::kShaderClock); clock != row.details.end()) {
    found.push_back(results::to_string(clock->second) + " MHz");
  }
  if (const auto sustained = row.sustained_rate()) {
    found.push_back(fmt::format("sustained {} ({})", rate_text(*sustained, row.metric.unit),
                                change_text(*sustained / row.rate() - 1)));
  }
  for (const results::Phase& phase : row.phases) {
    found.push_back(phase.name + ": " + time_text(phase.seconds));
  }
  for (const std::string& fallback : row.fallbacks) {
    found.push_back("fallback: " + fallback);
  }
  return join(found, "; ");
}

Document describe(const Record& record, const results::Rows& rows) {
  Document document{record.title(), {Paragraph{origin(record)}}};
  for (const std::string& warning : warnings(record)) {
    document.blocks.emplace_back(Paragraph{warning, true});
  }
  for (auto& [benchmark, table] : tables_of(record.run, rows)) {
    document.blocks.emplace_back(Heading{benchmark});
    document.blocks.emplace_back(std::move(table));
  }
  if (const Table best = winners(rows); !best.lines.empty()) {
    document.blocks.insert(document.blocks.end(), {Heading{"The best variant on the device"}, best});
  }
  if (const Table lines = record.run.scenario.empty() ? Table{} : summary(rows); !lines.lines.empty()) {
    document.blocks.insert(document.blocks.end(), {Heading{"Summary"}, lines});
  }
  return document;
}

}  // namespace vkbench::report
