#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "results/json.h"
#include "results/json_parse.h"
#include "support/error.h"
#include "support/files.h"
#include "support/sweep.h"
#include "support/text.h"

namespace vkbench::results {
namespace {

using Json = nlohmann::json;

/// A value that knows its place in the file. A missing member and null are the same: absent.
class Node {
 public:
  explicit Node(const Json* json, const Node* parent = nullptr, std::string_view key = {},
                std::size_t index = 0)
      : json_(json == nullptr || json->is_null() ? nullptr : json),
        parent_(parent),
        key_(key),
        index_(index) {}

  explicit operator bool() const { return json_ != nullptr; }

  /// `key` is in lower case; the file's may be in any.
  Node operator[](const char* key) const {
    if (!holds(&Json::is_object, "an object")) {
      return Node(nullptr, this, key);
    }
    auto member = json_->find(key);
    for (auto other = json_->begin(); member == json_->end() && other != json_->end(); ++other) {
      member = lower_case(other.key()) == key ? other : member;
    }
    return Node(member == json_->end() ? nullptr : &*member, this, key);
  }

  const Node& required() const {
    if (json_ == nullptr) {
      refuse("is missing");
    }
    return *this;
  }

  std::vector<Node> elements() const {
    std::vector<Node> nodes;
    for (std::size_t i = 0; holds(&Json::is_array, "a list") && i < json_->size(); ++i) {
      nodes.emplace_back(&(*json_)[i], this, "", i);
    }
    return nodes;
  }

  std::vector<Node> members() const {
    std::vector<Node> nodes;
    if (holds(&Json::is_object, "an object")) {
      for (auto member = json_->begin(); member != json_->end(); ++member) {
        nodes.emplace_back(&*member, this, member.key());
      }
    }
    return nodes;
  }

  std::string key() const { return std::string(key_); }
  const Json& json() const { return *required().json_; }
  std::string text() const { return holds(&Json::is_string, "text") ? json_->get<std::string>() : ""; }
  std::string name() const { return lower_case(trim(text())); }
  bool flag() const { return holds(&Json::is_boolean, "true or false") && json_->get<bool>(); }
  double number() const { return holds(&Json::is_number, "a number") ? json_->get<double>() : 0; }

  /// The bounds keep every rate and ratio finite.
  double time(double least = 0) const {
    const double seconds = number();
    if (seconds < least || seconds > 1e9) {
      refuse(fmt::format("is {}, which is not a time in seconds", required().number()));
    }
    return seconds;
  }

  template <typename Integer = std::uint64_t>
  Integer whole(Integer absent = 0) const {
    if (json_ == nullptr) {
      return absent;
    }
    const double value = number();
    constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<Integer>::max());
    const bool integral =
        json_->is_number_unsigned() || (value >= 0 && value < 0x1p64 && value == std::floor(value));
    if (!integral || json_->get<std::uint64_t>() > kMost) {
      refuse(fmt::format("is {}, not a whole number from 0 to {}", value, kMost));
    }
    return json_->get<Integer>();
  }

  [[noreturn]] void refuse(const std::string& problem) const { throw UsageError(place() + " " + problem); }

 private:
  bool holds(bool (Json::*is)() const noexcept, const char* kind) const {
    if (json_ != nullptr && !(json_->*is)()) {
      refuse(fmt::format("must be {}, but is a JSON {}", kind, json_->type_name()));
    }
    return json_ != nullptr;
  }

  std::string place() const {
    if (parent_ == nullptr) {
      return "";
    }
    const std::string outer = parent_->place();
    return key_.empty() ? fmt::format("{}[{}]", outer, index_) : outer + (outer.empty() ? "" : ".") + key();
  }

  const Json* json_;
  const Node* parent_;
  std::string_view key_;
  std::size_t index_;
};

/// Each scalar below `json`, under its JSON pointer.
void flatten(const Json& json, const Json::json_pointer& at,
             std::vector<std::pair<std::string, Value>>& out) {
  if (json.is_structured()) {
    for (const auto& item : json.items()) {
      flatten(item.value(), at / item.key(), out);
    }
  } else if (json.is_boolean()) {
    out.emplace_back(at.to_string(), json.get<bool>());
  } else if (json.is_number_integer()) {
    out.emplace_back(at.to_string(), json.get<std::int64_t>());
  } else if (json.is_number()) {
    out.emplace_back(at.to_string(), json.get<double>());
  } else if (json.is_string()) {
    out.emplace_back(at.to_string(), json.get<std::string>());
  }
}

Fields read_fields(const Node& node) {
  std::vector<std::pair<std::string, Value>> scalars;
  for (const Node& member : node.members()) {
    if (member) {
      const std::size_t first = scalars.size();
      flatten(member.json(), Json::json_pointer(), scalars);
      for (std::size_t i = first; i < scalars.size(); ++i) {
        scalars[i].first.insert(0, lower_case(member.key()));
      }
    }
  }
  return {scalars.begin(), scalars.end()};
}

Seconds read_seconds(const Node& node) {
  constexpr double kShortest = 1e-18;
  const double median = node["median"].time(kShortest);
  const auto or_median = [&](const char* key) { return node[key] ? node[key].time(kShortest) : median; };
  Seconds seconds{
      .median = median, .mean = or_median("mean"), .min = or_median("min"), .max = or_median("max")};
  if (node["low"] && node["high"]) {
    seconds.interval = {.low = node["low"].time(), .high = node["high"].time(kShortest)};
  }
  return seconds;
}

template <typename Enum>
Enum read_name(const Node& node, const auto& names) {
  const auto found = std::find(names.begin(), names.end(), node.required().name());
  if (found == names.end()) {
    node.refuse(fmt::format("is \"{:.40}\"; valid: {}", node.text(), fmt::join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

Metric read_metric(const Node& node, const std::string& unit) {
  return {.unit = unit,
          .ceiling = read_name<Metric::Ceiling>(node["ceiling"], Metric::kCeilingNames),
          .time_of = node["time_of"].text(),
          .may_fit_cache = node["may_fit_cache"].flag(),
          .shows_working_set = node["shows_working_set"].flag(),
          .ranks_variants = node["ranks_variants"].flag(),
          .headline = node["headline"].text(),
          .share_of = node["share_of"].text()};
}

void read_measurement(const Node& node, Row& row) {
  row.seconds = read_seconds(node["seconds"].required());
  row.metric.unit = node["rate"]["unit"].required().text();
  row.metric = node["metric"] ? read_metric(node["metric"], row.metric.unit) : metric_of_older_row(row);
  if (row.work == 0) {
    node["work"].required().refuse("is 0, but the status is ok");
  }
  const Node phases = node["phases"];
  for (const Node& phase : phases.elements()) {
    row.phases.push_back({phase["name"].text(), phase["seconds"].time()});
  }
  const Node sustained = node["sustained"];
  for (const Node& moment : sustained.elements()) {
    const Node degrees = moment["temperature"];
    row.sustained.push_back({.elapsed = moment["elapsed"].time(),
                             .rate = moment["rate"].number(),
                             .temperature = degrees ? std::optional(degrees.number()) : std::nullopt});
  }
}

Row read_row(const Node& node) {
  Row row{.id = std::string(trim(node["id"].required().text())),
          .former_id = node["former_id"].text(),
          .benchmark = node["benchmark"].required().name(),
          .variant = node["variant"].name(),
          .type = node["type"].name(),
          .n = node["n"] ? std::optional(node["n"].whole()) : std::nullopt,
          .params = read_fields(node["params"]),
          .revision = node["revision"].whole(1),
          .seed = node["seed"].whole(),
          .status = read_name<Status>(node["status"], kStatusNames),
          .reason = node["reason"].text(),
          .verified = node["verified"].flag(),
          .timer = node["timer"].name(),
          .batch = node["batch"].whole<std::uint64_t>(1),
          .work = node["work"].whole(),
          .working_set = node["working_set"].whole(),
          .wall_seconds = node["wall_seconds"].time(),
          .timer_step = node["timer_step"].time(),
          .drift = node["drift"] ? std::optional(node["drift"].number()) : std::nullopt,
          .shader_hash = node["shader_hash"].text(),
          .details = read_fields(node["details"])};
  if (row.status == Status::kOk) {
    read_measurement(node, row);
  }
  const Node samples = node["samples"];
  for (const Node& round : samples.elements()) {
    std::vector<double>& times = row.samples.emplace_back();
    for (const Node& sample : round.elements()) {
      times.push_back(sample.required().time());
    }
    if (times.empty()) {
      round.refuse("is a round with no samples");
    }
  }
  const Node tuning = node["tuning"];
  for (const Node& choice : tuning.members()) {
    row.tuning[lower_case(choice.key())] = choice.whole<std::uint32_t>();
  }
  const Node fallbacks = node["fallbacks"];
  for (const Node& fallback : fallbacks.elements()) {
    row.fallbacks.push_back(fallback.text());
  }
  return row;
}

RunInfo read_run(const Node& node) {
  RunInfo run{.started = node["started"].text(),
              .label = node["label"].text(),
              .scenario = node["scenario"].text(),
              .complete = node["complete"].required().flag(),
              .id_version = node["id_version"].whole(1),
              .baseline_run = node["baseline_run"].whole(0)};
  const Node thresholds = node["thresholds"];
  for (const Node& entry : thresholds.elements()) {
    if (entry["percent"].required().number() <= 0) {
      entry["percent"].refuse("must be above 0");
    }
    run.thresholds.push_back({entry["cases"].required().text(), entry["percent"].number() / 100});
  }
  const Node known_failures = node["known_failures"];
  for (const Node& entry : known_failures.elements()) {
    run.known_failures.push_back({entry["cases"].required().text(), entry["reason"].text()});
  }
  return run;
}

Device read_device(const Node& node) {
  Device device{.name = node["name"].required().text(),
                .vendor_id = node["vendor_id"].whole<std::uint32_t>(),
                .device_id = node["device_id"].whole<std::uint32_t>(),
                .driver = node["driver"].text(),
                .type = node["type"].name()};
  const std::unordered_set<std::string> taken{"name", "vendor_id", "device_id", "driver", "type"};
  for (const Node& member : node.members()) {
    if (member && !taken.contains(lower_case(member.key()))) {
      flatten(member.json(), Json::json_pointer() / member.key(), device.properties);
    }
  }
  return device;
}

Record read_document(const Json& json) {
  const Node root(&json);
  if (!json.is_object() || !root["schema"] || !root["results"]) {
    throw UsageError(
        R"(it is not a vkbench result, which has "schema" and "results"; -o FILE.json writes one)");
  }
  if (const int schema = root["schema"].whole<int>(); schema != kSchema) {
    throw UsageError(fmt::format("it has schema {}, and this vkbench reads schema {}{}", schema, kSchema,
                                 schema > kSchema ? "; use a newer vkbench" : ""));
  }
  const Node tool = root["tool"];
  const Node host = root["host"];
  const Node results = root["results"];
  Record record{.tool = {.version = tool["version"].text(),
                         .commit = tool["commit"].text(),
                         .glslang = tool["glslang"].text(),
                         .compiler = tool["compiler"].text()},
                .run = read_run(root["run"]),
                .host = {.os = host["os"].text(),
                         .cpu = host["cpu"].text(),
                         .threads = host["threads"].whole<unsigned>(),
                         .model = host["model"].text()},
                .device = root["device"] ? std::optional(read_device(root["device"])) : std::nullopt};
  if (results.json().size() > kMostCases) {
    results.refuse(fmt::format("has {} cases, over the limit of {}", results.json().size(), kMostCases));
  }
  record.rows.reserve(results.json().size());
  std::unordered_set<std::string> ids;
  for (const Node& node : results.elements()) {
    const Row& row = record.rows.emplace_back(read_row(node));
    if (!ids.insert(lower_case(row.id)).second) {
      node.refuse(fmt::format("repeats the case {:.200}; keep one of the two", row.id));
    }
  }
  return record;
}

/// Empties each list of samples. Spaces take its place, so that errors keep their lines and columns.
void blank_samples(std::string& text) {
  constexpr std::string_view kKey = "\"samples\":";
  for (std::size_t at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at)) {
    at += kKey.size();
    const std::string_view numbers(&text[at], std::strspn(&text[at], "[]0123456789.eE+-, \t\r\n"));
    const std::size_t open = numbers.find('[');
    if (const std::size_t close = numbers.rfind(']'); open < close && close != std::string_view::npos) {
      std::replace_if(&text[at + open + 1], &text[at + close], [](char c) { return c != '\n'; }, ' ');
    }
  }
}

}  // namespace

Record parse_record(std::string_view text, const std::string& name) {
  try {
    return read_document(parse_json(text, Author::kProgram));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot use \"{}\": {}", name, error.what()));
  }
}

Record read_record(const std::filesystem::path& path) {
  return parse_record(read_file(path, kLargestFile), path.string());
}

Record read_without_samples(const std::filesystem::path& path) {
  std::string text = read_file(path, kLargestFile);
  blank_samples(text);
  return parse_record(text, path.string());
}

}  // namespace vkbench::results
