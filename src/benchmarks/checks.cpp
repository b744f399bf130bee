#include "benchmarks/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "benchmarks/keys.h"

namespace vkbench::benchmarks {
namespace {

template <typename T>
std::string text_of(T value) {
  return fmt::format("{}", value);
}
std::string text_of(Pair pair) { return fmt::format("key {} with value {}", pair.key, pair.value); }

/// What rises through a sorted array.
std::uint64_t ordinal(std::uint64_t key) { return key; }
std::uint64_t ordinal(Pair pair) { return std::uint64_t{pair.key} << 32U | pair.value; }

template <typename T>
struct Expectation {
  T value;
  bool met;
};

/// Shows `judge` each element of the output beside that of `source`, in order, until one is not as expected.
template <typename T, typename Judge>
Mismatch first_mismatch(const Source<T>& source, const Reader<T>& output, Judge judge) {
  Mismatch mismatch;
  std::vector<T> beside;
  output([&](std::uint64_t first, std::span<const T> actual) {
    if (mismatch) {
      return;
    }
    beside.resize(actual.size());
    source(first, beside);
    Judge local = judge;  // its running sums can then stay in registers
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (const Expectation<T> expected = local(beside[i], actual[i]); !expected.met) {
        mismatch = fmt::format("index {}: expected {}, got {}", first + i, text_of(expected.value),
                               text_of(actual[i]));
        return;
      }
    }
    judge = local;
  });
  return mismatch;
}

template <typename T>
struct ExactSum {
  T sum = 0;

  Expectation<T> operator()(T element, T actual) {
    sum += element;
    return {sum, sum == actual};
  }
};

struct RoundedSum {
  double serial_per_element;
  double serial = 1;  // additions one after another so far
  double sum = 0;
  double magnitude = 0;
  double largest_sum = 0;

  Expectation<float> operator()(float element, float actual) {
    // Vulkan lets additions round toward zero, a whole epsilon each, and flush subnormal numbers.
    constexpr double kEpsilon = std::numeric_limits<float>::epsilon();
    constexpr double kTreeDepth = 64;
    sum += element;
    magnitude += std::abs(element) + std::numeric_limits<float>::min() / kEpsilon;
    largest_sum = std::max(largest_sum, std::abs(sum));
    serial += serial_per_element;
    const double tolerance = kEpsilon * (kTreeDepth * magnitude + serial * 2 * largest_sum);
    return {static_cast<float>(sum), std::abs(actual - sum) <= tolerance};
  }
};

template <typename T>
std::uint64_t multiset_hash(std::span<const T> keys) {
  std::atomic<std::uint64_t> hash = 0;
  for_ranges(keys.size(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t part = 0;
    for (std::size_t i = begin; i < end; ++i) {
      part += random_bits(0, ordinal(keys[i]));
    }
    hash += part;
  });
  return hash;
}

}  // namespace

template <typename T>
Mismatch check_equal(const Source<T>& expected, const Reader<T>& output) {
  struct Equal {
    Expectation<T> operator()(T value, T actual) const { return {value, value == actual}; }
  };
  return first_mismatch(expected, output, Equal{});
}

Mismatch check_written(const Reader<std::uint32_t>& output) {
  Mismatch mismatch;
  output([&](std::uint64_t first, std::span<const std::uint32_t> words) {
    if (const auto found = std::find(words.begin(), words.end(), kPoison);
        !mismatch && found != words.end()) {
      mismatch = fmt::format("index {} was not written", first + (found - words.begin()));
    }
  });
  return mismatch;
}

template <typename T>
Mismatch check_scan(const Source<T>& input, const Reader<T>& output) {
  return first_mismatch(input, output, ExactSum<T>{});
}

Mismatch check_rounded_scan(const Source<float>& input, const Reader<float>& output, std::uint64_t run) {
  return first_mismatch(input, output, RoundedSum{1.0 / static_cast<double>(run)});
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
  std::uint64_t previous = 0;
  reader(input, count)([&](std::uint64_t, std::span<const T> keys) { difference += multiset_hash(keys); });
  output([&](std::uint64_t, std::span<const T> keys) {
    difference -= multiset_hash(keys);
    ordered = ordered && previous <= ordinal(keys.front()) &&
              std::is_sorted(keys.begin(), keys.end(), [](T a, T b) { return ordinal(a) < ordinal(b); });
    previous = ordinal(keys.back());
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
template Mismatch check_by_sorting(const Source<Pair>&, std::uint64_t, const Reader<Pair>&);

}  // namespace vkbench::benchmarks
