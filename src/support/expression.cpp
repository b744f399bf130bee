#include "support/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace vkbench {
namespace {

constexpr int kDeepest = 64;
constexpr int kMostTerms = 10'000;

using Function = double (*)(double, double);

struct Callable {
  int arguments;
  Function call;
};

const std::map<std::string, Callable>& functions() {
  static const std::map<std::string, Callable> table{
      {"ceil", {1, [](double x, double /*none*/) { return std::ceil(x); }}},
      {"floor", {1, [](double x, double /*none*/) { return std::floor(x); }}},
      {"sqrt", {1, [](double x, double /*none*/) { return std::sqrt(x); }}},
      {"log2", {1, [](double x, double /*none*/) { return std::log2(x); }}},
      {"min", {2, [](double x, double y) { return std::min(x, y); }}},
      {"max", {2, [](double x, double y) { return std::max(x, y); }}}};
  return table;
}

class Parser {
 public:
  Parser(const std::string& text, const Variables& variables, int depth, int& terms)
      : text_(text), variables_(variables), depth_(depth), terms_(terms) {}

  double whole() {
    const double value = sum();
    if (next() != '\0' || at_ < text_.size()) {
      fail("an operator is missing before \"" + text_.substr(at_) + '"');
    }
    if (!std::isfinite(value)) {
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

  double sum() {
    double value = product();
    while (next() == '+' || next() == '-') {
      value += product();  // which reads the sign
    }
    return value;
  }

  double product() {
    for (double value = power();;) {
      if (take('*')) {
        value *= power();
      } else if (take('/')) {
        value /= power();
      } else if (take('%')) {
        value = std::fmod(value, power());
      } else {
        return value;
      }
    }
  }

  double power() {
    if (++depth_ > kDeepest || ++terms_ > kMostTerms) {
      fail("it is defined by itself, or exceeds the limit of 64 levels or 10000 terms");
    }
    double value = 0;
    if (const bool negative = take('-'); negative || take('+')) {
      value = negative ? -power() : power();
    } else {
      value = term();
      value = take('^') ? std::pow(value, power()) : value;
    }
    --depth_;
    return value;
  }

  double term() {
    if (take('(')) {
      const double value = sum();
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

  double number() {
    if (text_[at_] == '0' && std::isdigit(static_cast<unsigned char>(text_[at_ + 1])) != 0) {
      fail("a leading zero is ambiguous; commas separate the values of a sweep");
    }
    char* end = nullptr;
    const double value = std::strtod(&text_[at_], &end);
    at_ = end - text_.data();
    const auto suffix =
        std::string_view("KMG").find(static_cast<char>(std::toupper(static_cast<unsigned char>(*end))));
    at_ += suffix != std::string_view::npos ? 1 : 0;
    return std::ldexp(value, 10 * static_cast<int>(suffix + 1));
  }

  double call(const std::string& name) {
    if (!functions().contains(name)) {
      fail("unknown function \"" + name + "\"; " + suggest(name, keys_of(functions())));
    }
    const double first = sum();
    double second = 0;
    if (functions().at(name).arguments == 2) {
      expect(',');
      second = sum();
    }
    expect(')');
    return functions().at(name).call(first, second);
  }

  double variable(const std::string& name) {
    if (variables_.contains(name)) {
      return Parser(variables_.at(name), variables_, depth_, terms_).whole();
    }
    if (name != "true" && name != "false") {
      fail(name == "n" ? "n has no value; give a size"
                       : "unknown name \"" + name + "\"; " + suggest(name, keys_of(variables_)));
    }
    return name == "true" ? 1 : 0;
  }

  const std::string& text_;
  const Variables& variables_;
  int depth_;
  int& terms_;
  std::size_t at_ = 0;
};

}  // namespace

double evaluate(const std::string& text, const Variables& variables) {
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
      text.replace(at, mark.size(), fmt::to_string(evaluate(variable.first, variables)));
    }
  }
  return text;
}

}  // namespace vkbench
