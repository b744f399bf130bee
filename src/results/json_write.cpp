#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "results/json.h"
#include "results/json_layout.h"

namespace vkbench::results {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int kSampleDigits = 6;

std::string dump(const OrderedJson& json, int indent) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

OrderedJson encode(const Value& value) {
  return std::visit([](const auto& held) { return OrderedJson(held); }, value);
}

OrderedJson encode(const Fields& fields) {
  OrderedJson json = OrderedJson::object();
  for (const auto& [key, value] : fields) {
    json[key] = encode(value);
  }
  return json;
}

OrderedJson encode(const Seconds& seconds) {
  return {{"median", rounded(seconds.median)},
          {"mean", rounded(seconds.mean)},
          {"min", rounded(seconds.min)},
          {"max", rounded(seconds.max)},
          {"low", seconds.interval ? OrderedJson(rounded(seconds.interval->low)) : OrderedJson()},
          {"high", seconds.interval ? OrderedJson(rounded(seconds.interval->high)) : OrderedJson()}};
}

OrderedJson encode(Rounds rounds) {
  for (auto& round : rounds) {
    for (double& sample : round) {
      sample = rounded(sample, kSampleDigits);
    }
  }
  return rounds;
}

OrderedJson encode_rate(const Row& row) {
  if (!row.seconds) {
    return {};
  }
  OrderedJson json{{"value", rounded(row.rate())},
                   {"unit", row.metric.unit},
                   {"mean", rounded(row.rate_at(row.seconds->mean))},
                   {"best", rounded(row.rate_at(row.seconds->min))}};
  if (const auto sustained = row.sustained_rate()) {
    json["sustained"] = rounded(*sustained, kSampleDigits);
  }
  return json;
}

/// Without the unit, which is the rate's, and without what has its default.
OrderedJson encode(const Metric& metric) {
  OrderedJson json{{"ceiling", Metric::kCeilingNames.at(std::to_underlying(metric.ceiling))}};
  const auto add = [&]<typename T>(const char* key, const T& value) {
    if (value != T{}) {
      json[key] = value;
    }
  };
  add("time_of", metric.time_of);
  add("may_fit_cache", metric.may_fit_cache);
  add("shows_working_set", metric.shows_working_set);
  add("ranks_variants", metric.ranks_variants);
  add("headline", metric.headline);
  add("share_of", metric.share_of);
  return json;
}

OrderedJson encode(const Row& row) {
  OrderedJson json;
  json["id"] = row.id;
  if (!row.former_id.empty()) {
    json["former_id"] = row.former_id;
  }
  json["benchmark"] = row.benchmark;
  json["variant"] = row.variant;
  json["type"] = row.type;
  json["n"] = row.n ? OrderedJson(*row.n) : OrderedJson();
  json["params"] = encode(row.params);
  json["revision"] = row.revision;
  json["seed"] = row.seed;
  json["status"] = to_string(row.status);
  json["reason"] = row.reason;
  json["verified"] = row.verified;
  json["timer"] = row.timer;
  json["batch"] = row.batch;
  json["work"] = row.work;
  json["working_set"] = row.working_set;
  json["rate"] = encode_rate(row);
  if (row.seconds) {
    json["metric"] = encode(row.metric);
  }
  json["seconds"] = row.seconds ? encode(*row.seconds) : OrderedJson();
  json["wall_seconds"] = rounded(row.wall_seconds);
  json["timer_step"] = rounded(row.timer_step);
  json["drift"] = row.drift ? OrderedJson(rounded(*row.drift, 4)) : OrderedJson();
  json["tuning"] = row.tuning;
  json["shader_hash"] = row.shader_hash;
  json["details"] = encode(row.details);
  json["fallbacks"] = row.fallbacks;
  for (const Phase& phase : row.phases) {
    json["phases"].push_back({{"name", phase.name}, {"seconds", rounded(phase.seconds, kSampleDigits)}});
  }
  for (const Moment& moment : row.sustained) {
    json["sustained"].push_back(
        {{"elapsed", rounded(moment.elapsed, kSampleDigits)},
         {"rate", rounded(moment.rate, kSampleDigits)},
         {"temperature", moment.temperature ? OrderedJson(*moment.temperature) : OrderedJson()}});
  }
  json["samples"] = encode(row.samples);
  return json;
}

OrderedJson encode(const RunInfo& run) {
  OrderedJson json{
      {"started", run.started}, {"label", run.label}, {"scenario", run.scenario}, {"complete", run.complete}};
  if (run.id_version > 1) {
    json["id_version"] = run.id_version;
  }
  if (run.baseline_run > 0) {
    json["baseline_run"] = run.baseline_run;
  }
  for (const Threshold& threshold : run.thresholds) {
    json["thresholds"].push_back(
        {{"cases", threshold.pattern}, {"percent", rounded(threshold.fraction * 100)}});
  }
  for (const KnownFailure& known : run.known_failures) {
    json["known_failures"].push_back({{"cases", known.pattern}, {"reason", known.reason}});
  }
  return json;
}

OrderedJson encode(const Tool& tool) {
  return {{"version", tool.version},
          {"commit", tool.commit},
          {"glslang", tool.glslang},
          {"compiler", tool.compiler}};
}

OrderedJson encode(const Host& host) {
  return {{"os", host.os}, {"cpu", host.cpu}, {"threads", host.threads}, {"model", host.model}};
}

OrderedJson encode(const Device& device) {
  OrderedJson json{{"name", device.name},
                   {"vendor_id", device.vendor_id},
                   {"device_id", device.device_id},
                   {"driver", device.driver},
                   {"type", device.type}};
  for (const auto& [pointer, value] : device.properties) {
    json[OrderedJson::json_pointer(pointer)] = encode(value);
  }
  return json;
}

/// `head`, and under `key` a line for each element, so that only one at a time is held as JSON.
class Listing {
 public:
  Listing(std::ostream& out, const OrderedJson& head, const std::string& key) : out_(out) {
    const std::string text = dump(head, 2);
    out_ << text.substr(0, text.rfind('\n')) << ",\n  \"" << key << "\": [";
  }

  void add(const OrderedJson& element) { out_ << std::exchange(separator_, ",\n    ") << dump(element, -1); }
  void close() { out_ << "\n  ]\n}\n"; }

 private:
  std::ostream& out_;
  const char* separator_ = "\n    ";
};

}  // namespace

std::string valid_utf8(const std::string& text) {
  return OrderedJson::parse(dump(text, -1)).get<std::string>();
}

double rounded(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

std::string json_text(OrderedJson document, const std::string& listed) {
  if (listed.empty()) {
    return dump(document, 2) + "\n";
  }
  const OrderedJson elements = std::move(document[listed]);
  document.erase(listed);
  std::ostringstream text;
  Listing listing(text, document, listed);
  for (const OrderedJson& element : elements) {
    listing.add(element);
  }
  listing.close();
  return std::move(text).str();
}

void write_json(const Record& record, const Rows& rows, std::ostream& out) {
  const OrderedJson head{{"schema", kSchema},
                         {"tool", encode(record.tool)},
                         {"run", encode(record.run)},
                         {"host", encode(record.host)},
                         {"device", record.device ? encode(*record.device) : OrderedJson()}};
  Listing listing(out, head, "results");
  for (const Row& row : rows) {
    listing.add(encode(row));
  }
  listing.close();
}

std::string to_json(const Record& record) {
  std::ostringstream text;
  write_json(record, lazy_list(record.rows), text);
  return std::move(text).str();
}

std::string to_json(const Host& host, const Device& device) {
  return json_text({{"host", encode(host)}, {"device", encode(device)}});
}

}  // namespace vkbench::results
