#include "support/exact_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace vkbench {
namespace {

constexpr Scalar kInt64{.kind = 'i', .bytes = 8};
constexpr Scalar kUint64{.kind = 'u', .bytes = 8};

const std::byte* bytes_at(const std::uint64_t& bits) { return reinterpret_cast<const std::byte*>(&bits); }

double real_result(double a, char symbol, double b) {
  switch (symbol) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '%':
      return std::fmod(a, b);
    case '^':
      return std::pow(a, b);
    default:
      return symbol == '<' ? std::min(a, b) : std::max(a, b);
  }
}

std::optional<std::uint64_t> whole_result(Number a, char symbol, Number b) {
  if (!a.whole || !b.whole) {
    return std::nullopt;
  }
  const std::uint64_t x = *a.whole;
  const std::uint64_t y = *b.whole;
  if (symbol == '+' || symbol == '-' || symbol == '*') {
    return symbol == '+' ? x + y : symbol == '-' ? x - y : x * y;
  }
  if (symbol == '^' && b.real >= 0 && b.real <= 80) {
    std::uint64_t power = 1;
    for (std::uint64_t i = 0; i < y; ++i) {
      power *= x;
    }
    return power;
  }
  if (symbol == '^' || a.integer_type() != kUint64 || b.integer_type() != kUint64) {
    return std::nullopt;
  }
  if (symbol == '<' || symbol == '>') {
    return symbol == '<' ? std::min(x, y) : std::max(x, y);
  }
  return y == 0 || (symbol == '/' && x % y != 0) ? std::nullopt
                                                 : std::optional(symbol == '/' ? x / y : x % y);
}

}  // namespace

Number Number::of(double real) {
  const bool is_whole = std::abs(real) < 0x1p53 && real == std::floor(real);
  return {.real = real,
          .whole = is_whole ? std::optional<std::uint64_t>(static_cast<std::int64_t>(real)) : std::nullopt};
}

std::optional<Scalar> Number::integer_type() const {
  // The double is near enough to tell which multiple of 2^64 was dropped.
  for (const Scalar type : {kUint64, kInt64}) {
    if (whole && std::abs(type.load(bytes_at(*whole)) - real) < 0x1p62) {
      return type;
    }
  }
  return std::nullopt;
}

bool Number::store(Scalar type, std::byte* to) const {
  if (!type.is_float()) {
    return integer_type() && type.convert(*integer_type(), bytes_at(*whole), to);
  }
  if (type.holds(real)) {
    type.store(real, to);
  }
  return type.holds(real);
}

std::string Number::text() const {
  return integer_type() ? integer_type()->text(bytes_at(*whole)) : fmt::to_string(real);
}

Number calculate(Number a, char symbol, Number b) {
  Number result{.real = real_result(a.real, symbol, b.real), .whole = whole_result(a, symbol, b)};
  if (!result.whole || !(std::abs(result.real) < 0x1p100)) {
    // What comes of a rounded operand is not exact just because it is small.
    const bool rounded =
        std::max(std::abs(a.real), std::abs(b.real)) >= 0x1p53 && std::string_view("+-%").contains(symbol);
    return rounded ? Number{.real = result.real} : Number::of(result.real);
  }
  if (const auto type = result.integer_type(); type && result.real != type->load(bytes_at(*result.whole))) {
    result.real = type->load(bytes_at(*result.whole));
  }
  return result;
}

}  // namespace vkbench
