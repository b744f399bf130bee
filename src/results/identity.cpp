#include "results/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::results {

std::string device_key(const std::optional<Device>& device) {
  if (!device) {
    return "cpu";
  }
  std::string name = lower_case(device->name);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, ' ');
  std::string key;
  for (const std::string& word : split(name, ' ')) {
    if (!word.empty() && !word.contains('.')) {
      key += word + "-";
    }
  }
  return fmt::format("{}{:04x}-{:04x}", key, device->vendor_id, device->device_id);
}

std::string canonical_id(const std::string& id) {
  std::string text = lower_case(id);
  for (std::size_t at = 0; (at = text.find('=', at)) != std::string::npos;) {
    ++at;
    const std::string value = text.substr(at, text.find_first_of("/,", at) - at);
    // In a pattern a star is no product. Most values are digits or a word, and need no parser.
    if (value.find_first_of("*?") == std::string::npos &&
        value.find_first_not_of("0123456789") != std::string::npos &&
        (value.find_first_of("0123456789") != std::string::npos || value == "true" || value == "false")) {
      text.replace(at, value.size(), canonical_number(value).value_or(value));
    }
  }
  return text;
}

void CurrentIds::add(const std::string& id, const std::string& former_id) {
  if (former_id.empty()) {
    by_former_id_[lower_case(id)] = id;
  } else {
    by_former_id_.emplace(lower_case(former_id), id);
  }
  by_value_.emplace(canonical_id(id), id);
}

void CurrentIds::add(const Record& record) {
  if (record.run.id_version == 1) {
    return;
  }
  for (const Row& row : record.rows) {
    add(row.id, row.former_id);
  }
}

void CurrentIds::apply_to(Record& record) const {
  if (record.run.id_version > 1) {
    return;
  }
  for (Row& row : record.rows) {
    if (const auto same = by_former_id_.find(lower_case(row.id)); same != by_former_id_.end()) {
      row.id = same->second;
    } else if (const auto equal = by_value_.find(canonical_id(row.id)); equal != by_value_.end()) {
      row.id = equal->second;
    }
  }
}

void pair_ids(std::span<Record> records) {
  if (std::ranges::none_of(records, [](const Record& record) { return record.run.id_version == 1; })) {
    return;
  }
  CurrentIds ids;
  for (const Record& record : records) {
    ids.add(record);
  }
  for (Record& record : records) {
    ids.apply_to(record);
  }
}

}  // namespace vkbench::results
