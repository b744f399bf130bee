// Options that take a list of values, and the cases that those multiply out to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/numbers.h"
#include "support/settings.h"

namespace vkbench {

inline constexpr std::size_t kMostCases = 100'000;

/// The values in `lists`, each of which has commas between values and ranges. A range doubles (2^10..2^28),
/// multiplies (8..8M:x8) or adds (1024..8192:+1024). Names of files start from `folder`. Throws UsageError,
/// with a message that starts with `label`.
std::vector<std::string> list_values(const std::string& label, const std::vector<std::string>& lists,
                                     Option::Value kind = Option::Value::kExpressions,
                                     const std::filesystem::path& folder = {});

/// The same values as whole numbers, without repeats.
std::vector<std::uint64_t> list_counts(const std::string& label, const std::vector<std::string>& lists,
                                       Bounds bounds);

/// The same as places in `valid`.
std::vector<std::uint64_t> list_choices(const std::string& label, const std::vector<std::string>& lists,
                                        const std::vector<std::string>& valid);

/// Whether a value of that kind names an array file.
bool names_array_file(Option::Value kind, std::string_view value);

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

}  // namespace vkbench
