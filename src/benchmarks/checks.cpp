#include "benchmarks/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace vkbench::benchmarks {
namespace {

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
        mismatch = fmt::format("index {}: expected {}, got {}", first + i, expected.value, actual[i]);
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
      part += random_bits(0, keys[i]);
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

template <typename T>
Mismatch check_scan(const Source<T>& input, const Reader<T>& output) {
  return first_mismatch(input, output, ExactSum<T>{});
}

Mismatch check_rounded_scan(const Source<float>& input, const Reader<float>& output, std::uint64_t run) {
  return first_mismatch(input, output, RoundedSum{1.0 / static_cast<double>(run)});
}

template <typename T>
Mismatch check_sort(const Source<T>& input, std::uint64_t count, const Reader<T>& output) {
  std::uint64_t difference = 0;
  bool ordered = true;
  T previous = 0;
  reader(input, count)([&](std::uint64_t, std::span<const T> keys) { difference += multiset_hash(keys); });
  output([&](std::uint64_t, std::span<const T> keys) {
    difference -= multiset_hash(keys);
    ordered = ordered && previous <= keys.front() && std::is_sorted(keys.begin(), keys.end());
    previous = keys.back();
  });
  if (ordered && difference == 0) {
    return std::nullopt;
  }
  std::vector<T> sorted(count);
  input(0, sorted);
  host_sort<T>(sorted, true);
  const Mismatch mismatch = check_equal(computed<T>([&](std::uint64_t i) { return sorted[i]; }), output);
  return mismatch.value_or("the output was wrong when first read, and different when read again");
}

template Mismatch check_equal(const Source<float>&, const Reader<float>&);
template Mismatch check_equal(const Source<std::uint32_t>&, const Reader<std::uint32_t>&);
template Mismatch check_scan(const Source<float>&, const Reader<float>&);
template Mismatch check_scan(const Source<std::uint32_t>&, const Reader<std::uint32_t>&);
template Mismatch check_sort(const Source<std::uint32_t>&, std::uint64_t, const Reader<std::uint32_t>&);
template Mismatch check_sort(const Source<std::uint64_t>&, std::uint64_t, const Reader<std::uint64_t>&);

}  // namespace vkbench::benchmarks
