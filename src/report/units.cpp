#include "report/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace vkbench::report {

std::string figure_text(double value) {
  // The nudge keeps 9.9999 from printing as 10.000.
  const double magnitude = value > 0 ? std::floor(std::log10(value * 1.00005)) : 3;
  return fmt::format("{:.{}f}", value, static_cast<int>(std::clamp(3 - magnitude, 0.0, 9.0)));
}

std::string time_text(double seconds) {
  constexpr std::array kUnits{"s", "ms", "µs", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.99995 && unit + 1 < kUnits.size(); ++unit) {
    seconds *= 1000;
  }
  return figure_text(seconds) + " " + kUnits.at(unit);
}

RateScale::RateScale(double typical, const std::string& base_unit) {
  constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P"};
  // Data sheets give memory bandwidth in GB/s, well into the thousands.
  const std::size_t largest = base_unit == "B/s" ? 3 : kPrefixes.size() - 1;
  std::size_t prefix = 0;
  for (; typical >= 1000 * divisor && prefix < largest; ++prefix) {
    divisor *= 1000;
  }
  unit = kPrefixes.at(prefix) + base_unit;
}

std::string rate_text(double rate, const std::string& unit) {
  const RateScale scale(rate, unit);
  return scale.figure(rate) + " " + scale.unit;
}

std::string size_text(std::optional<std::uint64_t> n) {
  if (!n) {
    return "";
  }
  return *n >= 1024 && std::has_single_bit(*n) ? fmt::format("2^{}", std::countr_zero(*n))
                                               : std::to_string(*n);
}

std::string change_text(double fraction) { return fmt::format("{:+.1f}%", fraction * 100); }

std::string count_text(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace vkbench::report
