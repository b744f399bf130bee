// Lists whose elements are made when they are asked for, so that a long run need not hold them all.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <vector>

namespace vkbench {

/// A random-access range that gives its elements by value.
template <typename T>
using LazyList = std::ranges::transform_view<std::ranges::iota_view<std::size_t, std::size_t>,
                                             std::function<T(std::size_t)>>;

template <typename T>
LazyList<T> lazy_list(std::size_t size, std::function<T(std::size_t)> element) {
  return LazyList<T>(std::views::iota(std::size_t{0}, size), std::move(element));
}

/// `values` must outlive the list.
template <typename T>
LazyList<T> lazy_list(const std::vector<T>& values) {
  return lazy_list<T>(values.size(), [&values](std::size_t index) { return values[index]; });
}

/// The elements for which `holds` is true.
template <typename T, typename Predicate>
LazyList<T> filtered(const LazyList<T>& list, const Predicate& holds) {
  const auto kept = std::make_shared<std::vector<std::size_t>>();
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (holds(list[index])) {
      kept->push_back(index);
    }
  }
  return lazy_list<T>(kept->size(), [list, kept](std::size_t index) { return list[kept->at(index)]; });
}

/// Each element after `change` has been applied to it.
template <typename T, typename Change>
LazyList<T> changed(const LazyList<T>& list, const Change& change) {
  return lazy_list<T>(list.size(), [list, change](std::size_t index) {
    T element = list[index];
    change(element);
    return element;
  });
}

}  // namespace vkbench
