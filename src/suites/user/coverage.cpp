#include "suites/user/coverage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace vkbench::user {

Source<std::byte> poison_for(const Source<std::byte>& initial) {
  return [initial](std::uint64_t first, std::span<std::byte> chunk) {
    initial(first, chunk);
    std::ranges::transform(chunk, chunk.begin(), std::bit_not());
  };
}

/// Shows `visit` the index, the type and the value of each number, and whether that is what it was before.
template <typename Visit>
void Coverage::walk(const Source<std::byte>& before, const Reader<std::byte>& after,
                    const Visit& visit) const {
  std::vector<std::byte> earlier;
  std::uint64_t index = 0;
  after([&](std::uint64_t first, std::span<const std::byte> chunk) {
    earlier.resize(chunk.size());
    before(first, earlier);
    layout_.for_numbers(first, first + chunk.size(), [&](std::uint64_t at, Scalar type) {
      const std::byte* value = &chunk[at - first];
      visit(index++, type, value, std::memcmp(value, &earlier[at - first], type.bytes) == 0);
    });
  });
}

Coverage::Coverage(const DataLayout& layout, Source<std::byte> initial, const Reader<std::byte>& output)
    : layout_(layout), initial_(std::move(initial)) {
  walk(initial_, output, [&](std::uint64_t /*index*/, Scalar type, const std::byte* value, bool same) {
    untouched_.push_back(same);
    if (type.is_float()) {
      ++count_of(type.load(value));
    }
  });
}

std::optional<std::uint64_t> Coverage::keep_poisoned(const Reader<std::byte>& output) {
  std::optional<std::uint64_t> first;
  walk(poison_for(initial_), output,
       [&](std::uint64_t index, Scalar type, const std::byte* value, bool same) {
         if (untouched_[index] && !same) {
           untouched_[index] = false;
           first = first.value_or(layout_.place_of(index).offset);
         } else if (untouched_[index] && type.is_float()) {
           std::array<std::byte, sizeof(double)> initial{};
           std::transform(value, value + type.bytes, initial.begin(), std::bit_not());
           --count_of(type.load(initial.data()));
         }
       });
  return first;
}

std::uint64_t Coverage::untouched() const { return std::count(untouched_.begin(), untouched_.end(), true); }

std::optional<std::uint64_t> Coverage::first_untouched() const {
  const auto found = std::ranges::find(untouched_, true);
  return found != untouched_.end() ? std::optional(layout_.place_of(found - untouched_.begin()).offset)
                                   : std::nullopt;
}

std::uint64_t& Coverage::count_of(double value) {
  return std::isfinite(value) ? floats_.finite : std::isnan(value) ? floats_.nan : floats_.infinite;
}

}  // namespace vkbench::user
