#include "support/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace vkbench {
namespace {

constexpr int kDeepest = 64;
constexpr int kMostTerms = 10'000;

using Function = Number (*)(Number, Number);

struct Callable {
  int arguments;
  Function call;
};

const std::map<std::string, Callable>& functions() {
  static const std::map<std::string, Callable> table{
      {"ceil", {1, [](Number x, Number /*none*/) { return x.whole ? x : Number::of(std::ceil(x.real)); }}},
      {"floor", {1, [](Number x, Number /*none*/) { return x.whole ? x : Number::of(std::floor(x.real)); }}},
      {"sqrt", {1, [](Number x, Number /*none*/) { return Number::of(std::sqrt(x.real)); }}},
      {"log2", {1, [](Number x, Number /*none*/) { return Number::of(std::log2(x.real)); }}},
      {"min", {2, [](Number x, Number y) { return calculate(x, '<', y); }}},
      {"max", {2, [](Number x, Number y) { return calculate(x, '>', y); }}}};
  return table;
}

class Parser {
 public:
  Parser(const std::string& text, const Variables& variables, int depth, int& terms)
      : text_(text), variables_(variables), depth_(depth), terms_(terms) {}

  Number whole() {
    const Number value = sum();
    if (next() != '\0' || at_ < text_.size()) {
      fail("an operator is missing before \"" + text_.substr(at_) + '"');
    }
    if (!std::isfinite(value.real)) {
      fail("the result is not a finite number");
    }
    return value;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw UsageError('"' + text_ + "\": " + cause); }

  char next() {
    at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    return text_[at_];
  }

  bool take(char symbol) {
    const bool found = next() == symbol;
    at_ += found ? 1 : 0;
    return found;
  }

  void expect(char symbol) {
    if (!take(symbol)) {
      fail(std::string("a \"") + symbol + "\" is missing");
    }
  }

  Number sum() {
    Number value = product();
    for (char symbol = next(); take('+') || take('-'); symbol = next()) {
      value = calculate(value, symbol, product());
    }
    return value;
  }

  Number product() {
    Number value = power();
    for (char symbol = next(); take('*') || take('/') || take('%'); symbol = next()) {
      value = calculate(value, symbol, power());
    }
    return value;
  }

  Number power() {
    if (++depth_ > kDeepest || ++terms_ > kMostTerms) {
      fail("it is defined by itself, or exceeds the limit of 64 levels or 10000 terms");
    }
    Number value;
    if (const bool negative = take('-'); negative || take('+')) {
      value = calculate(Number::of(negative ? -1 : 1), '*', power());
    } else {
      value = term();
      value = take('^') ? calculate(value, '^', power()) : value;
    }
    --depth_;
    return value;
  }

  Number term() {
    if (take('(')) {
      const Number value = sum();
      expect(')');
      return value;
    }
    if (std::isdigit(static_cast<unsigned char>(next())) != 0 || next() == '.') {
      return number();
    }
    const std::size_t start = at_;
    while (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_' ||
           text_[at_] == '.') {
      ++at_;
    }
    const std::string name = text_.substr(start, at_ - start);
    if (name.empty()) {
      fail("a number or a name is missing");
    }
    return take('(') ? call(name) : variable(name);
  }

  Number number() {
    if (text_[at_] == '0' && std::isdigit(static_cast<unsigned char>(text_[at_ + 1])) != 0) {
      fail("a leading zero is ambiguous; commas separate the values of a sweep");
    }
    char* end = nullptr;
    Number value = Number::of(std::strtod(&text_[at_], &end));
    const bool hexadecimal = end > &text_[at_] + 2 && std::tolower(text_[at_ + 1]) == 'x';
    std::uint64_t whole = 0;
    if (std::from_chars(&text_[at_] + (hexadecimal ? 2 : 0), end, whole, hexadecimal ? 16 : 10) ==
        std::from_chars_result{.ptr = end, .ec = {}}) {
      value.whole = whole;
    }
    at_ = end - text_.data();
    const auto suffix =
        std::string_view("KMG").find(static_cast<char>(std::toupper(static_cast<unsigned char>(*end))));
    at_ += suffix != std::string_view::npos ? 1 : 0;
    return calculate(value, '*', Number::of(std::ldexp(1, 10 * static_cast<int>(suffix + 1))));
  }

  Number call(const std::string& name) {
    if (!functions().contains(name)) {
      fail("unknown function \"" + name + "\"; " + suggest(name, keys_of(functions())));
    }
    const Number first = sum();
    Number second;
    if (functions().at(name).arguments == 2) {
      expect(',');
      second = sum();
    }
    expect(')');
    return functions().at(name).call(first, second);
  }

  Number variable(const std::string& name) {
    if (variables_.contains(name)) {
      return Parser(variables_.at(name), variables_, depth_, terms_).whole();
    }
    if (name != "true" && name != "false") {
      fail(name == "n" ? "n has no value; give a size"
                       : "unknown name \"" + name + "\"; " + suggest(name, keys_of(variables_)));
    }
    return Number::of(name == "true" ? 1 : 0);
  }

  const std::string& text_;
  const Variables& variables_;
  int depth_;
  int& terms_;
  std::size_t at_ = 0;
};

}  // namespace

double evaluate(const std::string& text, const Variables& variables) {
  return evaluate_exactly(text, variables).real;
}

Number evaluate_exactly(const std::string& text, const Variables& variables) {
  int terms = 0;
  return Parser(text, variables, 0, terms).whole();
}

std::uint64_t evaluate_count(const std::string& text, const Variables& variables) {
  const double value = evaluate(text, variables);
  if (value < 1 || value > 0x1p53 || value != std::floor(value)) {
    throw UsageError(fmt::format("\"{}\" is {}, not a whole number from 1 to 2^53{}", text, value,
                                 value > 0 && value < 0x1p53 ? "; ceil() rounds up" : ""));
  }
  return static_cast<std::uint64_t>(value);
}

std::string substitute(std::string text, const Variables& variables) {
  for (const auto& variable : variables) {
    const std::string mark = '{' + variable.first + '}';
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
      text.replace(at, mark.size(), evaluate_exactly(variable.first, variables).text());
    }
  }
  return text;
}

}  // namespace vkbench
