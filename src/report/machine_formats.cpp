#include "report/machine_formats.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/units.h"
#include "report/verdict_report.h"
#include "results/json_layout.h"

namespace vkbench::report {
namespace {

using Json = nlohmann::ordered_json;
using results::json_text;
using results::rounded;
using results::Row;

constexpr double kNanoseconds = 1e9;

Json or_null(const std::optional<double>& value) { return value ? Json(rounded(*value)) : Json(); }

Json metric(double value, const std::optional<results::Interval>& interval) {
  Json json{{"value", rounded(value)}};
  if (interval) {
    json["lower_value"] = rounded(interval->low);
    json["upper_value"] = rounded(interval->high);
  }
  return json;
}

}  // namespace

std::string to_json(const gate::Verdict& verdict) {
  Json json;
  json["title"] = verdict.title;
  json["decision"] = to_string(verdict.decision);
  json["exit_code"] = static_cast<int>(verdict.decision);
  json["baseline_runs"] = verdict.baseline_runs;
  json["problems"] = verdict.problems;
  json["changes"] = verdict.changes;
  for (const gate::CaseVerdict& each : verdict.cases) {
    Json& entry = json["cases"].emplace_back();
    entry["id"] = each.id;
    entry["verdict"] = to_string(each.finding);
    entry["gated"] = each.gated;
    entry["verified"] = each.rate && !each.unverified;
    entry["threshold"] = rounded(each.threshold);
    entry["unit"] = each.unit;
    entry["baseline_rate"] = or_null(each.baseline_rate);
    entry["rate"] = or_null(each.rate);
    entry["change"] = each.change ? Json{{"time", rounded(each.change->estimate)},
                                         {"low", rounded(each.change->interval.low)},
                                         {"high", rounded(each.change->interval.high)},
                                         {"noise", rounded(each.change->noise)}}
                                  : Json();
    entry["notes"] = each.notes;
  }
  return json_text(std::move(json), "cases");
}

std::string to_json(const results::Comparison& comparison) {
  Json json;
  for (const results::Curves& run : comparison.runs) {
    json["runs"].push_back(run.record().title());
  }
  for (const auto& benchmark : comparison.benchmarks) {
    json["geometric_means"][benchmark.name] = {{"cases", benchmark.common}, {"ratios", benchmark.means}};
    for (const auto& each : benchmark.cases) {
      Json& entry = json["cases"].emplace_back();
      entry["id"] = each.first->id;
      for (std::size_t run = 0; run < each.rows.size(); ++run) {
        Json& result = entry["results"].emplace_back();
        if (const Row* row = each.rows[run]) {
          result["status"] = to_string(row->status);
          result["verified"] = row->verified;
          result["rate"] = row->seconds ? Json(rounded(row->rate())) : Json();
          result["unit"] = row->metric.unit;
          result["timer"] = row->timer;
          result["ratio"] = or_null(each.ratio(run));
          result["share"] = or_null(comparison.runs[run].share(*row));
        }
      }
    }
  }
  return json_text(std::move(json), "cases");
}

std::string to_google_benchmark(const results::Record& record) {
  Json json;
  json["context"] = {{"date", record.run.started},
                     {"executable", "vkbench"},
                     {"num_cpus", record.host.threads},
                     {"device", record.title()},
                     {"json_schema_version", 1}};
  for (const Row& row : record.rows) {
    Json& entry = json["benchmarks"].emplace_back();
    std::uint64_t iterations = 0;
    for (const auto& round : row.samples) {
      iterations += round.size() * row.batch;
    }
    entry["name"] = row.id;
    entry["run_name"] = row.id;
    entry["run_type"] = "iteration";
    entry["repetitions"] = 1;
    entry["repetition_index"] = 0;
    entry["threads"] = 1;
    entry["iterations"] = iterations;
    entry["real_time"] = rounded(row.seconds ? row.seconds->median * kNanoseconds : 0);
    entry["cpu_time"] = rounded(row.wall_seconds * kNanoseconds);
    entry["time_unit"] = "ns";
    if (row.seconds) {
      entry[row.metric.unit == "B/s" ? "bytes_per_second" : "items_per_second"] = rounded(row.rate());
      if (!row.verified) {
        entry["label"] = "unverified";
      }
    } else {
      entry["error_occurred"] = true;
      entry["error_message"] = to_string(row.status) + ": " + row.reason;
    }
  }
  return json_text(std::move(json), "benchmarks");
}

std::string to_github_action(const results::Record& record) {
  Json json = Json::array();
  for (const Row& row : record.rows) {
    if (!row.seconds) {
      continue;
    }
    // The action compares bare values across commits, so a case's unit must not follow its rate.
    const RateScale scale(row.metric.time_of == "launch" ? 1 : 1e9, row.metric.unit);
    Json& entry = json.emplace_back();
    entry["name"] = row.id;
    entry["unit"] = scale.unit;
    entry["value"] = rounded(row.rate() / scale.divisor, 6);
    if (const auto& interval = row.seconds->interval) {
      entry["range"] =
          "± " + scale.figure(row.rate() * (interval->high - interval->low) / (2 * row.seconds->median));
    }
    entry["extra"] = time_text(row.seconds->median) + " by the " + row.timer + " timer on " + record.title() +
                     (row.verified ? "" : ", unverified");
  }
  return json_text(std::move(json));
}

std::string to_bencher(const results::Record& record) {
  Json json = Json::object();
  for (const Row& row : record.rows) {
    if (!row.seconds) {
      continue;
    }
    std::optional<results::Interval> times;
    std::optional<results::Interval> rates;
    if (const auto& interval = row.seconds->interval) {
      times = {interval->low * kNanoseconds, interval->high * kNanoseconds};
      rates = {row.rate_at(interval->high),
               row.rate_at(interval->low > 0 ? interval->low : row.seconds->min)};
    }
    json[row.id] = {{"latency", metric(row.seconds->median * kNanoseconds, times)},
                    {"throughput", metric(row.rate(), rates)}};
    if (!row.verified) {
      json[row.id]["unverified"] = metric(1, std::nullopt);
    }
  }
  return json_text(std::move(json));
}

}  // namespace vkbench::report
