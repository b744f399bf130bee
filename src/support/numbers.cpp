#include "support/numbers.h"

#include <fmt/format.h>

#include <cmath>

#include "support/error.h"
#include "support/expression.h"
#include "support/text.h"

namespace vkbench {
namespace {

std::optional<Number> number_in(std::string_view text) {
  try {
    return evaluate_exactly(std::string(text), {});
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

}  // namespace

std::uint64_t parse_count(std::string_view name, std::string_view text, Bounds bounds) {
  text = trim(text);
  const auto refusal = [&](std::string_view problem) {
    return UsageError(fmt::format("{}: \"{:.40}\" {}", name, text, problem));
  };
  if (text.starts_with('0') && starts_with_digit(text.substr(1))) {
    throw refusal(
        "starts with a zero, which is ambiguous; commas separate values, so write 1024 and not 1,024");
  }
  // 1.000 is a thousand to many.
  const bool is_ambiguous =
      text.contains('.') && text.find_first_not_of("0123456789.") == std::string_view::npos;
  const auto number = is_ambiguous || text == "true" || text == "false" ? std::nullopt : number_in(text);
  if (!number || number->real != std::floor(number->real)) {
    throw refusal("is not a whole number such as 4096, 1e6, 2^20 or 1M");
  }
  const bool is_exact = number->integer_type().has_value();
  if (number->real < 0 || (is_exact && *number->whole < bounds.least)) {
    throw refusal(fmt::format("is too small; the least is {}", bounds.least));
  }
  if (!is_exact || *number->whole > bounds.most) {
    throw refusal(fmt::format("is too large; the most is {}", bounds.most));
  }
  return *number->whole;
}

std::optional<std::string> canonical_number(const std::string& text) {
  return number_in(text).transform([&](const Number& number) {
    // Below -2^63 only the magnitude has an exact type.
    const auto negated = number.integer_type() ? std::nullopt : number_in("-(" + text + ")");
    if (negated && negated->integer_type()) {
      return "-" + negated->text();
    }
    const bool is_large_and_whole =
        !number.integer_type() && number.real == std::floor(number.real) && std::abs(number.real) <= 0x1p64;
    return is_large_and_whole ? fmt::format("{:.0f}", number.real) : number.text();
  });
}

double parse_seconds(std::string_view name, std::string_view text) {
  constexpr double kDay = 86400;
  const std::string lower = lower_case(trim(text));
  const std::size_t unit = lower.ends_with("ms") ? 2 : lower.ends_with('s') ? 1 : 0;
  const std::string_view digits = trim(std::string_view(lower).substr(0, lower.size() - unit));
  // "5m" must not pass for five mebi-seconds, nor "1k" for 1024.
  const auto number =
      digits.find_first_not_of("0123456789.e+-") == std::string_view::npos ? number_in(digits) : std::nullopt;
  const double seconds = number ? number->real / (unit == 2 ? 1000 : 1) : 0;
  if (seconds <= 0 || seconds > kDay) {
    throw UsageError(fmt::format("{}: \"{:.40}\" is not a time of up to a day, such as 2, 0.5s or 250ms",
                                 name, trim(text)));
  }
  return seconds;
}

}  // namespace vkbench
