// Where the numbers are in a buffer or a file, and their types.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "support/scalar.h"

namespace vkbench {

struct Field {
  std::string name;  // "size.x", "weights[2]"
  std::uint64_t offset = 0;
  Scalar type;
};

/// The numbers of `head`, and from `start` on those of `element`, again and again. Both are in the order of
/// their offsets.
struct DataLayout {
  struct Place {
    std::uint64_t offset;
    Scalar type;

    std::uint64_t end() const { return offset + type.bytes; }
  };

  std::vector<Field> head;
  std::vector<Field> element;
  std::uint64_t start = 0;
  std::uint64_t stride = 1;

  static DataLayout array_of(Scalar type) { return {.element = {{.type = type}}, .stride = type.bytes}; }

  bool is_array() const { return head.empty() && element.size() == 1; }

  /// How many numbers lie within the first `bytes`.
  std::uint64_t count_in(std::uint64_t bytes) const {
    const auto within = [](const std::vector<Field>& fields, std::uint64_t end) -> std::uint64_t {
      return std::ranges::count_if(fields, [&](const Field& f) { return f.offset + f.type.bytes <= end; });
    };
    const std::uint64_t rest = bytes - std::min(start, bytes);
    return within(head, bytes) + rest / stride * element.size() + within(element, rest % stride);
  }

  /// Of the number with that index, which must exist.
  Place place_of(std::uint64_t index) const {
    if (index < head.size()) {
      return {.offset = head[index].offset, .type = head[index].type};
    }
    index -= head.size();
    const std::uint64_t repeats = element.size() == 1 ? index : index / element.size();
    const Field& field = element[index - repeats * element.size()];
    return {.offset = start + repeats * stride + field.offset, .type = field.type};
  }

  /// Calls `visit` with the offset and the type of each number that lies within those bytes.
  template <typename Visit>
  void for_numbers(std::uint64_t begin, std::uint64_t end, const Visit& visit) const {
    for (std::uint64_t i = count_in(begin), last = count_in(end); i < last; ++i) {
      if (const Place place = place_of(i); place.offset >= begin && place.end() <= end) {
        visit(place.offset, place.type);
      }
    }
  }
};

}  // namespace vkbench
