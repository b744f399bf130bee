#include "report/csv.h"

#include <fmt/format.h>

#include <ostream>

#include "report/escape.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using Cells = std::vector<std::pair<const char*, std::string>>;

std::string number(double value) { return fmt::format("{:.9g}", value); }

std::string list(const results::Fields& fields) {
  return escape_csv(join(results::assignments(fields), " "));
}

/// Each column's name beside its value, so that the header cannot fall out of step.
Cells cells(const results::Record& record, const results::Row& row) {
  const results::Seconds seconds = row.seconds.value_or(results::Seconds{});
  const auto time = [&](double value) { return row.seconds ? number(value) : ""; };
  const auto rate = [&](double value) { return row.seconds ? number(row.rate_at(value)) : ""; };
  results::Fields tuning;
  for (const auto& [key, value] : row.tuning) {
    tuning[key] = std::int64_t{value};
  }
  return {{"id", escape_csv(row.id)},
          {"benchmark", escape_csv(row.benchmark)},
          {"variant", escape_csv(row.variant)},
          {"type", escape_csv(row.type)},
          {"n", row.n ? std::to_string(*row.n) : ""},
          {"params", list(row.params)},
          {"revision", std::to_string(row.revision)},
          {"status", to_string(row.status)},
          {"reason", escape_csv(row.reason)},
          {"verified", fmt::to_string(row.verified)},
          {"timer", escape_csv(row.timer)},
          {"batch", std::to_string(row.batch)},
          {"work", std::to_string(row.work)},
          {"working_set", std::to_string(row.working_set)},
          {"rate", rate(seconds.median)},
          {"rate_mean", rate(seconds.mean)},
          {"rate_best", rate(seconds.min)},
          {"unit", row.seconds ? escape_csv(row.metric.unit) : ""},
          {"seconds_median", time(seconds.median)},
          {"seconds_mean", time(seconds.mean)},
          {"seconds_min", time(seconds.min)},
          {"seconds_max", time(seconds.max)},
          {"seconds_low", seconds.interval ? number(seconds.interval->low) : ""},
          {"seconds_high", seconds.interval ? number(seconds.interval->high) : ""},
          {"wall_seconds", time(row.wall_seconds)},
          {"drift", row.drift ? number(*row.drift) : ""},
          {"tuning", list(tuning)},
          {"details", list(row.details)},
          {"fallbacks", escape_csv(join(row.fallbacks, "; "))},
          {"shader_hash", escape_csv(row.shader_hash)},
          {"device", record.device ? escape_csv(record.device->name) : ""},
          {"driver", record.device ? escape_csv(record.device->driver) : ""},
          {"label", escape_csv(record.run.label)},
          {"started", escape_csv(record.run.started)},
          {"complete", fmt::to_string(record.run.complete)}};
}

}  // namespace

void write_csv_header(std::ostream& out) {
  const char* separator = "";
  for (const auto& [name, value] : cells({}, {})) {
    out << std::exchange(separator, ",") << name;
  }
  out << '\n';
}

void write_csv_lines(const results::Record& record, const results::Rows& rows, std::ostream& out) {
  for (const results::Row& row : rows) {
    const char* separator = "";
    for (const auto& [name, value] : cells(record, row)) {
      out << std::exchange(separator, ",") << value;
    }
    out << '\n';
  }
}

}  // namespace vkbench::report
