#include "support/expression.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "support/error.h"
#include "support/scalar.h"

namespace vkbench {
namespace {

TEST(Expression, FollowsTheUsualPrecedence) {
  const Variables variables{{"n", "1000"}, {"half", "n / 2"}};
  const std::map<std::string, double> values{{"2 + 3 * 4", 14}, {"10 - 3 - 2", 5}, {"2^3^2", 512},
                                             {"-2^2", -4},      {"8 / 4 / 2", 1},  {"7 % 4", 3},
                                             {"1.5K", 1536},    {"0x10", 16},      {"ceil(n/64)", 16},
                                             {"2*half", 1000},  {"5 - 2 * 2", 1},  {"min(n, 3)", 3}};
  for (const auto& [text, value] : values) {
    EXPECT_EQ(evaluate(text, variables), value) << text;
  }
  EXPECT_EQ(substitute("a{n}{half}{other}", variables), "a1000500{other}");
}

TEST(Expression, AnyTextGivesAFiniteNumberOrAUsageError) {
  const Variables variables{{"n", "8"}, {"a", "b+b"}, {"b", "a+a"}};
  const std::vector<std::string> pieces{"n", "a", "0", "1", "9", ".",    "+", "-", "*",
                                        "/", "^", "(", ")", ",", "min(", "K", " "};
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto left = random() % 7; left > 0; --left) {
      text += pieces[random() % pieces.size()];
    }
    try {
      EXPECT_TRUE(std::isfinite(evaluate(text, variables))) << text;
      ++accepted;
    } catch (const UsageError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_THROW(evaluate(std::string(100'000, '('), {}), UsageError);
}

TEST(Expression, WholeNumbersAreExactUpTo64Bits) {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 300; ++trial) {
    const std::uint64_t value = random() >> trial % 16;
    const Variables variables{{"v", std::to_string(value)}, {"d", std::to_string(1 + random() % 1000)}};
    for (const char* same :
         {"v", "v + d - d", "(v - v % d) / d * d + v % d", "max(v - 1, floor(v))", "-(-v)"}) {
      EXPECT_EQ(evaluate_exactly(same, variables).text(), variables.at("v")) << same;
    }
  }
  EXPECT_EQ(evaluate_exactly("0xffffffffffffffff", {}).text(), "18446744073709551615");
  EXPECT_EQ(substitute("{m}", {{"m", "2^63 + 1"}}), "9223372036854775809");
  EXPECT_EQ(evaluate_exactly("-2^63", {}).text(), "-9223372036854775808");
  for (const char* inexact :
       {"2^64", "-2^63 - 1", "18446744073709551616", "(2^60 + 1) / 2", "1e30 % 7", "0.5"}) {
    EXPECT_FALSE(evaluate_exactly(inexact, {}).integer_type()) << inexact;
  }
}

TEST(Scalar, EveryFiniteHalfSurvivesALoadAndAStore) {
  const Scalar half{'f', 2};
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    if (const double value = half.load(reinterpret_cast<const std::byte*>(&bits)); std::isfinite(value)) {
      std::uint32_t stored = 0;
      half.store(value, reinterpret_cast<std::byte*>(&stored));
      ASSERT_EQ(stored, bits);
    }
  }
  const std::uint32_t three = 0x4200;
  EXPECT_EQ(half.load(reinterpret_cast<const std::byte*>(&three)), 3);
}

}  // namespace
}  // namespace vkbench
