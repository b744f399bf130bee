// Multiplies out the options that have several values.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "results/record.h"
#include "support/settings.h"
#include "workload/benchmark.h"

namespace vkbench {

/// Throws UsageError if a run may not have this many cases.
void limit_cases(std::size_t count);

/// Replaces each item by one for each value.
template <typename Item, typename Value, typename Apply>
void multiply(std::vector<Item>& items, const std::vector<Value>& values, const Apply& apply) {
  limit_cases(items.size() * values.size());
  std::vector<Item> product;
  product.reserve(items.size() * values.size());
  for (const Item& item : items) {
    for (const Value& value : values) {
      apply(product.emplace_back(item), value);
    }
  }
  items = std::move(product);
}

/// One value on each axis.
struct Point {
  using Named = std::map<std::string, std::string>;

  std::map<std::string, Named> values;  // by option, and then by name; "" for an option that takes none
  results::Fields params;               // what tells this point from others in an id
  results::Fields former_params;        // the same in an id of version 1; see results/identity.h

  /// Makes this point part of the case's id.
  void add_to(Case& c) const;

  Named named(const std::string& option) const {
    return values.contains(option) ? values.at(option) : Named{};
  }
  std::optional<std::string> one(const std::string& option) const {
    return values.contains(option) ? std::optional(values.at(option).at("")) : std::nullopt;
  }
};

/// All combinations of those `options` that take lists of expressions, with or without a name. A list has
/// commas between its values, and may have ranges of whole numbers. Throws UsageError.
std::vector<Point> sweep(const Settings& settings, const std::vector<Option>& options);

}  // namespace vkbench
