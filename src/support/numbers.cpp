#include "support/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <set>
#include <string>

#include "support/error.h"
#include "support/expression.h"
#include "support/text.h"

namespace vkbench {
namespace {

constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();

/// Reads one count from left to right, in integer arithmetic that cannot overflow unnoticed.
class CountParser {
 public:
  CountParser(std::string_view name, std::string_view text)
      : name_(name), text_(trim(text)), lower_(lower_case(text_)), rest_(lower_) {}

  std::uint64_t parse() {
    if (rest_.size() > 1 && rest_[0] == '0' && rest_[1] >= '0' && rest_[1] <= '9') {
      fail("starts with a zero, which is ambiguous; commas separate values, so write 1024 and not 1,024");
    }
    std::uint64_t value = whole(take("0x") ? 16 : 10);
    value = take("^") ? power(value, whole()) : scaled(value);
    if (take("+")) {
      value = add(value, whole());
    } else if (take("-")) {
      value -= std::min(value, whole());
    }
    if (!rest_.empty()) {
      malformed();
    }
    return value;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw UsageError(fmt::format("{}: \"{:.40}\" {}", name_, text_, problem));
  }

 private:
  [[noreturn]] void malformed() const { fail("is not a whole number such as 4096, 1e6, 2^20 or 1M"); }
  [[noreturn]] void overflow() const { fail("is too large"); }

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    rest_.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  std::uint64_t whole(int base = 10) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (error != std::errc{}) {
      error == std::errc::result_out_of_range ? overflow() : malformed();
    }
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  /// Applies a fraction, and then an exponent or a suffix.
  std::uint64_t scaled(std::uint64_t value) {
    std::uint64_t divisor = 1;
    if (take(".")) {
      const std::size_t before = rest_.size();
      const std::uint64_t fraction = whole();
      divisor = power(10, before - rest_.size());
      value = add(multiply(value, divisor), fraction);
    }
    if (take("e+") || take("e")) {
      value = multiply(value, power(10, whole()));
    } else if (const auto suffix = std::string_view("kmg").find(rest_.substr(0, 1));
               !rest_.empty() && suffix < 3) {
      rest_.remove_prefix(1);
      value = multiply(value, power(1024, suffix + 1));
    } else if (divisor > 1) {
      malformed();  // 1.000 is a thousand to many
    }
    if (value % divisor != 0) {
      malformed();
    }
    return value / divisor;
  }

  std::uint64_t add(std::uint64_t a, std::uint64_t b) const {
    if (a > kLargest - b) {
      overflow();
    }
    return a + b;
  }

  std::uint64_t multiply(std::uint64_t a, std::uint64_t b) const {
    if (b != 0 && a > kLargest / b) {
      overflow();
    }
    return a * b;
  }

  std::uint64_t power(std::uint64_t base, std::uint64_t exponent) const {
    std::uint64_t value = 1;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(exponent, 64); ++i) {
      value = multiply(value, base);
    }
    return value;
  }

  std::string_view name_;
  std::string_view text_;
  std::string lower_;
  std::string_view rest_;
};

void append_range(std::string_view name, std::string_view text, Bounds bounds,
                  std::vector<std::uint64_t>& values) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const std::uint64_t first = parse_count(name, text.substr(0, dots), bounds);
  const std::uint64_t last = parse_count(name, text.substr(dots + 2, colon - dots - 2), bounds);
  const std::string step = colon < text.size() ? lower_case(trim(text.substr(colon + 1))) : "x2";
  const bool adds = step.starts_with('+');
  if (last < first || (!adds && (first == 0 || !step.starts_with('x')))) {
    CountParser(name, text).fail("is not a rising range such as 2^10..2^20, 8..8M:x8 or 1024..8192:+1024");
  }
  const std::uint64_t by = parse_count(name, step.substr(1), {.least = adds ? 1U : 2U});
  for (std::uint64_t value = first; values.size() <= kLongestList; value = adds ? value + by : value * by) {
    values.push_back(value);
    if (adds ? by > last - value : by > last / value) {
      break;
    }
  }
}

}  // namespace

std::uint64_t parse_count(std::string_view name, std::string_view text, Bounds bounds) {
  CountParser parser(name, text);
  const std::uint64_t value = parser.parse();
  if (value < bounds.least) {
    parser.fail(fmt::format("is too small; the least is {}", bounds.least));
  }
  if (value > bounds.most) {
    parser.fail(fmt::format("is too large; the most is {}", bounds.most));
  }
  return value;
}

std::vector<std::uint64_t> parse_counts(std::string_view name, std::string_view text, Bounds bounds) {
  std::vector<std::uint64_t> values;
  for (const std::string& item : split(text, ',')) {
    if (!item.contains("..")) {
      values.push_back(parse_count(name, item, bounds));
    } else {
      append_range(name, item, bounds, values);
    }
    if (values.size() > kLongestList) {
      CountParser(name, text).fail(fmt::format("has more than the limit of {} values", kLongestList));
    }
  }
  std::set<std::uint64_t> seen;
  std::erase_if(values, [&](std::uint64_t value) { return !seen.insert(value).second; });
  return values;
}

std::optional<std::string> canonical_number(const std::string& text) {
  std::optional<std::string> spelling;
  try {
    const Number number = evaluate_exactly(text, {});
    if (number.integer_type()) {
      return number.text();
    }
    const double value = number.real + 0.0;  // which turns -0 into 0
    const bool whole = value == std::floor(value) && std::abs(value) <= 0x1p64;
    spelling = whole ? fmt::format("{:.0f}", value) : fmt::to_string(value);
    if (whole && std::abs(value) >= 0x1p53) {  // a double has lost the last digits
      const std::string sign = value < 0 ? "-" : "";
      spelling = sign + std::to_string(CountParser("", trim(text).substr(sign.size())).parse());
    }
    return spelling;
  } catch (const UsageError&) {
    return spelling;
  }
}

double parse_seconds(std::string_view name, std::string_view text) {
  constexpr double kDay = 86400;
  const std::string lower = lower_case(trim(text));
  char* end = nullptr;
  const double number = std::strtod(lower.c_str(), &end);
  const std::string_view unit = trim(end);
  const double seconds = unit == "ms" ? number / 1000 : number;
  const bool valid = (unit.empty() || unit == "s" || unit == "ms") && seconds > 0 && seconds <= kDay;
  if (!valid) {
    CountParser(name, text).fail("is not a time of up to a day, such as 2, 0.5s or 250ms");
  }
  return seconds;
}

}  // namespace vkbench
