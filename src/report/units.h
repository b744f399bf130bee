// Numbers as people read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace vkbench::report {

/// Four significant digits with no exponent: "3061", "65.30", "0.1250".
std::string figure_text(double value);

/// "12.50 µs"
std::string time_text(double seconds);

/// The multiple of a rate's unit that suits a rate of about `typical`.
struct RateScale {
  RateScale(double typical, const std::string& base_unit);

  std::string figure(double rate) const { return figure_text(rate / divisor); }

  double divisor = 1;
  std::string unit;  // "GB/s"
};

/// "3061 GB/s"
std::string rate_text(double rate, const std::string& unit);

/// "2^20" for the larger powers of two, else the digits; empty without a size.
std::string size_text(std::optional<std::uint64_t> n);

/// "+1.2%" for 0.012.
std::string change_text(double fraction);

/// "1 case", "2 cases"
std::string count_text(std::size_t count, const std::string& noun);

}  // namespace vkbench::report
