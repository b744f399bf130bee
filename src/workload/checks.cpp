#include "workload/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

#include "workload/sort_types.h"

namespace vkbench {
namespace {

template <typename T>
std::string text_of(T value) {
  return fmt::format("{}", value);
}
template <typename Bits>
std::string text_of(KeyValue<Bits> pair) {
  return fmt::format("key {} with value {}", pair.key, pair.value);
}
std::string text_of(OrderedFloat key) { return fmt::format("{} ({:#010x})", key.value(), key.bits); }

/// Whether two elements may follow each other in a sorted array.
template <typename T>
bool in_order(T a, T b) {
  if constexpr (kSortType<T>.pairs) {
    return a.key != b.key ? a.key < b.key : a.value <= b.value;
  } else {
    return !(b < a);
  }
}

template <typename T>
std::uint64_t element_hash(T element) {
  if constexpr (kSortType<T>.pairs) {
    return random_bits(element.key, element.value);
  } else if constexpr (std::is_integral_v<T>) {
    return random_bits(0, element);
  } else {
    return random_bits(0, element.bits);
  }
}

template <typename T>
Mismatch mismatch_at(std::uint64_t index, T expected, T actual) {
  return fmt::format("index {}: expected {}, got {}", index, text_of(expected), text_of(actual));
}

/// The first of `count` indices that is not `right`, or `count`. It looks on all cores.
template <typename Right>
std::size_t first_wrong(std::size_t count, const Right& right) {
  std::size_t first = count;
  std::mutex mutex;
  for_ranges(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!right(i)) {
        const std::scoped_lock lock(mutex);
        first = std::min(first, i);
        return;
      }
    }
  });
  return first;
}

/// Shows `check` each chunk of the output beside that of `source`, in order, until it finds a mismatch.
template <typename T, typename Check>
Mismatch in_chunks(const Source<T>& source, const Reader<T>& output, const Check& check) {
  Mismatch mismatch;
  std::vector<T> beside;
  output([&](std::uint64_t first, std::span<const T> actual) {
    if (!mismatch) {
      beside.resize(actual.size());
      source(first, beside);
      mismatch = check(first, std::span<const T>(beside), actual);
    }
  });
  return mismatch;
}

/// `expected` gives each element of the output from that of `source` and from the output's previous one.
template <typename T, typename Expected>
Mismatch check_exact(const Source<T>& source, const Reader<T>& output, const Expected& expected) {
  T previous{};
  return in_chunks(
      source, output, [&](std::uint64_t first, std::span<const T> beside, std::span<const T> actual) {
        const auto at = [=, before = std::exchange(previous, actual.back())](std::size_t i) {
          return expected(beside[i], i > 0 ? actual[i - 1] : before);
        };
        const std::size_t wrong =
            first_wrong(actual.size(), [=](std::size_t i) { return at(i) == actual[i]; });
        return wrong < actual.size() ? mismatch_at(first + wrong, at(wrong), actual[wrong]) : std::nullopt;
      });
}

struct RoundedSum {
  double serial_per_element;
  double serial = 1;  // additions one after another so far
  double sum = 0;
  double magnitude = 0;
  double largest_sum = 0;

  /// Adds `element`, and tells whether `actual` is close enough to the sum.
  bool admits(float element, float actual) {
    // Vulkan lets additions round toward zero, a whole epsilon each, and flush subnormal numbers.
    constexpr double kEpsilon = std::numeric_limits<float>::epsilon();
    constexpr double kTreeDepth = 64;
    sum += element;
    magnitude += std::abs(element) + std::numeric_limits<float>::min() / kEpsilon;
    largest_sum = std::max(largest_sum, std::abs(sum));
    serial += serial_per_element;
    return std::abs(actual - sum) <= kEpsilon * (kTreeDepth * magnitude + serial * 2 * largest_sum);
  }
};

template <typename T>
std::uint64_t multiset_hash(std::span<const T> keys) {
  std::atomic<std::uint64_t> hash = 0;
  for_ranges(keys.size(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t part = 0;
    for (std::size_t i = begin; i < end; ++i) {
      part += element_hash(keys[i]);
    }
    hash += part;
  });
  return hash;
}

}  // namespace

template <typename T>
Mismatch check_equal(const Source<T>& expected, const Reader<T>& output) {
  return check_exact(expected, output, [](T value, T /*previous*/) { return value; });
}

Mismatch check_written(const Reader<std::uint32_t>& output) {
  Mismatch mismatch;
  output([&](std::uint64_t first, std::span<const std::uint32_t> words) {
    if (const auto found = std::ranges::find(words, kPoison); !mismatch && found != words.end()) {
      mismatch = fmt::format("index {} was not written", first + (found - words.begin()));
    }
  });
  return mismatch;
}

template <typename T>
Mismatch check_scan(const Source<T>& input, const Reader<T>& output) {
  return check_exact(input, output, std::plus<T>());
}

Mismatch check_rounded_scan(const Source<float>& input, const Reader<float>& output, std::uint64_t run) {
  RoundedSum rounded{1.0 / static_cast<double>(run)};
  return in_chunks(input, output, [&](std::uint64_t first, auto elements, auto actual) -> Mismatch {
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (!rounded.admits(elements[i], actual[i])) {
        return mismatch_at(first + i, static_cast<float>(rounded.sum), actual[i]);
      }
    }
    return std::nullopt;
  });
}

template <typename T>
Mismatch check_by_sorting(const Source<T>& input, std::uint64_t count, const Reader<T>& output) {
  std::vector<T> sorted(count);
  input(0, sorted);
  host_sort<T>(sorted, true);
  return check_equal(from_vector(sorted), output);
}

template <typename T>
Mismatch check_sort(const Source<T>& input, std::uint64_t count, const Reader<T>& output) {
  std::uint64_t difference = 0;
  bool ordered = true;
  std::optional<T> previous;
  reader(input, count)([&](std::uint64_t, std::span<const T> keys) { difference += multiset_hash(keys); });
  output([&](std::uint64_t, std::span<const T> keys) {
    difference -= multiset_hash(keys);
    const auto rises = [=](std::size_t i) { return in_order(keys[i], keys[i + 1]); };
    ordered = ordered && (!previous || in_order(*previous, keys.front())) &&
              first_wrong(keys.size() - 1, rises) == keys.size() - 1;
    previous = keys.back();
  });
  if (ordered && difference == 0) {
    return std::nullopt;
  }
  return check_by_sorting(input, count, output)
      .value_or("the output was wrong when first read, and different when read again");
}

template Mismatch check_equal(const Source<float>&, const Reader<float>&);
template Mismatch check_equal(const Source<std::uint32_t>&, const Reader<std::uint32_t>&);
template Mismatch check_scan(const Source<float>&, const Reader<float>&);
template Mismatch check_scan(const Source<std::uint32_t>&, const Reader<std::uint32_t>&);
template Mismatch check_sort(const Source<std::uint32_t>&, std::uint64_t, const Reader<std::uint32_t>&);
template Mismatch check_sort(const Source<std::uint64_t>&, std::uint64_t, const Reader<std::uint64_t>&);
template Mismatch check_sort(const Source<Pair>&, std::uint64_t, const Reader<Pair>&);
template Mismatch check_sort(const Source<std::int32_t>&, std::uint64_t, const Reader<std::int32_t>&);
template Mismatch check_sort(const Source<OrderedFloat>&, std::uint64_t, const Reader<OrderedFloat>&);
template Mismatch check_sort(const Source<WidePair>&, std::uint64_t, const Reader<WidePair>&);
template Mismatch check_by_sorting(const Source<WidePair>&, std::uint64_t, const Reader<WidePair>&);
template Mismatch check_by_sorting(const Source<Pair>&, std::uint64_t, const Reader<Pair>&);

}  // namespace vkbench
