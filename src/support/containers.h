#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <type_traits>
#include <vector>

namespace vkbench {

/// What `projection` gives for each element. GCC 13 lacks std::ranges::to.
template <std::ranges::range Range, typename Projection = std::identity>
auto to_vector(const Range& range, const Projection& projection = {}) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Projection, std::ranges::range_value_t<Range>>>>
      values;
  for (const auto& element : range) {
    values.push_back(std::invoke(projection, element));  // NOLINT(performance-inefficient-vector-operation)
  }
  return values;
}

template <typename T>
bool contains(const std::vector<T>& list, const std::type_identity_t<T>& item) {
  return std::ranges::find(list, item) != list.end();
}

template <typename Map>
auto keys_of(const Map& map) {
  return to_vector(map, &Map::value_type::first);
}

/// The lists one after another.
template <typename T>
std::vector<T> joined(const std::vector<std::vector<T>>& lists) {
  return to_vector(lists | std::views::join);
}

}  // namespace vkbench
