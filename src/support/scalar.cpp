#include "support/scalar.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace vkbench {
namespace {

constexpr double kLargestHalf = 65504;

double from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

std::uint64_t to_half(double value) {
  if (!std::isfinite(value)) {
    return std::isnan(value) ? 0x7e00 : value < 0 ? 0xfc00 : 0x7c00;
  }
  const int exponent = std::ilogb(std::max(std::abs(value), 0x1p-14));
  // The leading one, where there is one, and a fraction that rounds up both carry into the exponent.
  const auto significand = std::llrint(std::ldexp(std::abs(value), 10 - exponent));
  return (std::signbit(value) ? 0x8000 : 0) + (exponent + 14) * 1024 + significand;
}

std::uint64_t bits_at(const std::byte* from, std::uint32_t bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, bytes);
  return bits;
}

std::int64_t sign_extended(std::uint64_t bits, std::uint32_t bytes) {
  const std::uint32_t spare = 64 - 8 * bytes;
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

/// Any value of an integer type.
struct Whole {
  std::uint64_t bits;  // in two's complement
  bool negative;

  bool operator==(const Whole&) const = default;
};

std::optional<Whole> whole_at(Scalar type, const std::byte* from) {
  const std::uint64_t bits = bits_at(from, type.bytes);
  if (!type.is_float()) {
    const bool negative = type.kind == 'i' && sign_extended(bits, type.bytes) < 0;
    return Whole{.bits = negative ? sign_extended(bits, type.bytes) : bits, .negative = negative};
  }
  const double value = type.load(from);
  if (value != std::floor(value) || value < -0x1p63 || value >= 0x1p64) {
    return std::nullopt;
  }
  const auto magnitude = static_cast<std::uint64_t>(std::abs(value));
  return Whole{.bits = value < 0 ? 0 - magnitude : magnitude, .negative = value < 0};
}

}  // namespace

const std::vector<Scalar>& Scalar::all() {
  static const std::vector<Scalar> types = [] {
    std::vector<Scalar> each;
    for (const char letter : {'f', 'i', 'u'}) {
      for (std::uint32_t size = letter == 'f' ? 2 : 1; size <= 8; size *= 2) {
        each.push_back({.kind = letter, .bytes = size});
      }
    }
    return each;
  }();
  return types;
}

std::optional<Scalar> Scalar::named(const std::string& name) {
  const auto found = std::ranges::find(all(), name, &Scalar::name);
  return found != all().end() ? std::optional(*found) : std::nullopt;
}

std::string Scalar::numpy_name() const {
  return fmt::format("{}{}", is_float() ? "float" : kind == 'i' ? "int" : "uint", 8 * bytes);
}

bool Scalar::convert(Scalar source, const std::byte* from, std::byte* to) const {
  if (source == *this) {
    std::memcpy(to, from, bytes);
    return true;
  }
  if (!is_float()) {
    const auto whole = whole_at(source, from);
    if (whole) {
      std::memcpy(to, &whole->bits, bytes);
    }
    return whole && whole_at(*this, to) == whole;
  }
  const double value = source.load(from);
  if (std::isfinite(value) && !holds(value)) {
    return false;
  }
  store(value, to);
  return source.is_float() ? load(to) == value || std::isnan(value)
                           : whole_at(*this, to) == whole_at(source, from);
}

bool Scalar::holds(double value) const {
  if (is_float()) {
    return bytes == 8 || std::abs(value) <= (bytes == 2 ? kLargestHalf : std::numeric_limits<float>::max());
  }
  // Beyond 2^53 the value may already have been rounded.
  const double end = std::ldexp(1, std::min(53, static_cast<int>(8 * bytes) - (kind == 'i' ? 1 : 0)));
  return value == std::floor(value) && value < end && value >= (kind == 'i' ? -end : 0);
}

double Scalar::load(const std::byte* from) const {
  const std::uint64_t bits = bits_at(from, bytes);
  if (!is_float()) {
    return kind == 'i' ? static_cast<double>(sign_extended(bits, bytes)) : static_cast<double>(bits);
  }
  return bytes == 2   ? from_half(bits)
         : bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                      : std::bit_cast<double>(bits);
}

void Scalar::store(double value, std::byte* to) const {
  const std::uint64_t bits = !is_float()  ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                             : bytes == 2 ? to_half(value)
                             : bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                          : std::bit_cast<std::uint64_t>(value);
  std::memcpy(to, &bits, bytes);
}

std::string Scalar::text(const std::byte* from) const {
  if (is_float()) {
    return bytes == 8 ? fmt::to_string(load(from)) : fmt::to_string(static_cast<float>(load(from)));
  }
  const std::uint64_t bits = bits_at(from, bytes);
  return kind == 'i' ? std::to_string(sign_extended(bits, bytes)) : std::to_string(bits);
}

}  // namespace vkbench
