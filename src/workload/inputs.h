// The seeded inputs of saxpy and scan, whose floats are chosen so that the checks are exact.
#pragma once

#include <cstdint>
#include <type_traits>

#include "workload/source.h"

namespace vkbench {

/// Odd integers below 2^20 in magnitude. Then a * x + y needs no rounding, fused or not, and never equals y.
struct SaxpyInputs {
  static constexpr float kA = 1.5F;

  explicit SaxpyInputs(std::uint64_t seed)
      : x(computed<float>([seed](std::uint64_t i) { return element(seed, 2 * i); })),
        y(computed<float>([seed](std::uint64_t i) { return element(seed, 2 * i + 1); })),
        result(computed<float>(
            [seed](std::uint64_t i) { return kA * element(seed, 2 * i) + element(seed, 2 * i + 1); })) {}

  static float element(std::uint64_t seed, std::uint64_t index) {
    return static_cast<float>(static_cast<std::int32_t>(random_bits(seed, index) >> 43U | 1U) - (1 << 20));
  }

  Source<float> x;
  Source<float> y;
  Source<float> result;
};

template <typename T>
Source<T> scan_input(std::uint64_t seed) {
  if constexpr (std::is_same_v<T, float>) {
    // Any run of these differences adds up to one such difference, so no partial sum is rounded.
    const auto level = [seed](std::uint64_t i) {
      return static_cast<std::int32_t>(random_bits(seed, i) >> 48U);
    };
    return computed<T>([level](std::uint64_t i) { return static_cast<float>(level(i + 1) - level(i)); });
  } else {
    return computed<T>([seed](std::uint64_t i) { return static_cast<T>(random_bits(seed, i)); });
  }
}

}  // namespace vkbench
