#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "results/json.h"
#include "results/json_layout.h"

namespace vkbench::results {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSampleDigits = 6;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json encode(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json encode(const Fields& fields) {
  Json json = Json::object();
  for (const auto& [key, value] : fields) {
    json[key] = encode(value);
  }
  return json;
}

Json encode(const Seconds& seconds) {
  return {{"median", rounded(seconds.median)},
          {"mean", rounded(seconds.mean)},
          {"min", rounded(seconds.min)},
          {"max", rounded(seconds.max)},
          {"low", seconds.interval ? Json(rounded(seconds.interval->low)) : Json()},
          {"high", seconds.interval ? Json(rounded(seconds.interval->high)) : Json()}};
}

Json encode(Rounds rounds) {
  for (auto& round : rounds) {
    for (double& sample : round) {
      sample = rounded(sample, kSampleDigits);
    }
  }
  return rounds;
}

Json encode_rate(const Row& row) {
  if (!row.seconds) {
    return {};
  }
  Json json{{"value", rounded(row.rate())},
            {"unit", row.unit},
            {"mean", rounded(row.rate_at(row.seconds->mean))},
            {"best", rounded(row.rate_at(row.seconds->min))}};
  if (const auto sustained = row.sustained_rate()) {
    json["sustained"] = rounded(*sustained, kSampleDigits);
  }
  return json;
}

Json encode(const Row& row) {
  Json json;
  json["id"] = row.id;
  json["benchmark"] = row.benchmark;
  json["variant"] = row.variant;
  json["type"] = row.type;
  json["n"] = row.n ? Json(*row.n) : Json();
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
  json["seconds"] = row.seconds ? encode(*row.seconds) : Json();
  json["wall_seconds"] = rounded(row.wall_seconds);
  json["timer_step"] = rounded(row.timer_step);
  json["drift"] = row.drift ? Json(rounded(*row.drift, 4)) : Json();
  json["tuning"] = row.tuning;
  json["shader_hash"] = row.shader_hash;
  json["details"] = encode(row.details);
  json["fallbacks"] = row.fallbacks;
  for (const Phase& phase : row.phases) {
    json["phases"].push_back({{"name", phase.name}, {"seconds", rounded(phase.seconds, kSampleDigits)}});
  }
  for (const Moment& moment : row.sustained) {
    json["sustained"].push_back({{"elapsed", rounded(moment.elapsed, kSampleDigits)},
                                 {"rate", rounded(moment.rate, kSampleDigits)},
                                 {"temperature", moment.temperature ? Json(*moment.temperature) : Json()}});
  }
  json["samples"] = encode(row.samples);
  return json;
}

Json encode(const Run& run) {
  Json json{
      {"started", run.started}, {"label", run.label}, {"scenario", run.scenario}, {"complete", run.complete}};
  for (const Threshold& threshold : run.thresholds) {
    json["thresholds"].push_back(
        {{"cases", threshold.pattern}, {"percent", rounded(threshold.fraction * 100)}});
  }
  for (const KnownFailure& known : run.known_failures) {
    json["known_failures"].push_back({{"cases", known.pattern}, {"reason", known.reason}});
  }
  return json;
}

Json encode(const Tool& tool) {
  return {{"version", tool.version},
          {"commit", tool.commit},
          {"glslang", tool.glslang},
          {"compiler", tool.compiler}};
}

Json encode(const Host& host) {
  return {{"os", host.os}, {"cpu", host.cpu}, {"threads", host.threads}, {"model", host.model}};
}

Json encode(const Device& device) {
  Json json{{"name", device.name},
            {"vendor_id", device.vendor_id},
            {"device_id", device.device_id},
            {"driver", device.driver},
            {"type", device.type}};
  for (const auto& [pointer, value] : device.properties) {
    json[Json::json_pointer(pointer)] = encode(value);
  }
  return json;
}

/// `head`, and under `key` a line for each element, so that only one at a time is held as JSON.
class Listing {
 public:
  Listing(std::ostream& out, const Json& head, const std::string& key) : out_(out) {
    const std::string text = dump(head, 2);
    out_ << text.substr(0, text.rfind('\n')) << ",\n  \"" << key << "\": [";
  }

  void add(const Json& element) { out_ << std::exchange(separator_, ",\n    ") << dump(element, -1); }
  void close() { out_ << "\n  ]\n}\n"; }

 private:
  std::ostream& out_;
  const char* separator_ = "\n    ";
};

}  // namespace

std::string valid_utf8(const std::string& text) { return Json::parse(dump(text, -1)).get<std::string>(); }

double rounded(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

std::string json_text(Json document, const std::string& listed) {
  if (listed.empty()) {
    return dump(document, 2) + "\n";
  }
  const Json elements = std::move(document[listed]);
  document.erase(listed);
  std::ostringstream text;
  Listing listing(text, document, listed);
  for (const Json& element : elements) {
    listing.add(element);
  }
  listing.close();
  return std::move(text).str();
}

void write_json(const Record& record, const RowWalk& rows, std::ostream& out) {
  const Json head{{"schema", kSchema},
                  {"tool", encode(record.tool)},
                  {"run", encode(record.run)},
                  {"host", encode(record.host)},
                  {"device", record.device ? encode(*record.device) : Json()}};
  Listing listing(out, head, "results");
  rows([&](const Row& row) { listing.add(encode(row)); });
  listing.close();
}

std::string to_json(const Record& record) {
  std::ostringstream text;
  write_json(record, walk(record), text);
  return std::move(text).str();
}

std::string to_json(const Host& host, const Device& device) {
  return json_text({{"host", encode(host)}, {"device", encode(device)}});
}

}  // namespace vkbench::results
