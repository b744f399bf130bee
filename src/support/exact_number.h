#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "support/scalar.h"

namespace vkbench {

/// The value of an expression. A double would round whole numbers beyond 2^53, so those are kept beside it.
struct Number {
  double real = 0;
  std::optional<std::uint64_t> whole;  // the exact value modulo 2^64, where that is known

  /// Whole, if the double can be trusted to be.
  static Number of(double real);

  /// i64 or u64, if the number is exactly one of those.
  std::optional<Scalar> integer_type() const;

  /// False if an integer type does not hold it exactly, or it is beyond a float's range.
  bool store(Scalar type, std::byte* to) const;

  std::string text() const;
};

/// `symbol` is one of + - * / % ^, or < for the lesser and > for the greater.
Number calculate(Number a, char symbol, Number b);

}  // namespace vkbench
