// The values that one case has for the swept options of a user's shader, and their place in its id.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/record.h"
#include "support/sweep.h"
#include "workload/benchmark.h"

namespace vkbench {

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

/// All combinations of the values of those `options` that are lists. Throws UsageError.
std::vector<Point> sweep(const Settings& settings, const std::vector<Option>& options);

}  // namespace vkbench
