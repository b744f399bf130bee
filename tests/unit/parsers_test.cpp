#include <gmock/gmock.h>

#include <random>

#include "cases/scenario.h"
#include "support/error.h"
#include "support/sweep.h"

namespace vkbench {
namespace {

using testing::ElementsAre;

std::vector<std::uint64_t> counts(std::string_view text) {
  return list_counts("size", {std::string(text)}, {});
}

TEST(Numbers, EveryDocumentedFormIsRead) {
  EXPECT_THAT(counts("4096, 1e6,2^20,3M,1.5k,2.5E3,2^10+1,2^10-1,1G"),
              ElementsAre(4096, 1000000, 1 << 20, 3 << 20, 1536, 2500, 1025, 1023, 1 << 30));
  EXPECT_THAT(counts("0x10, 3 * 2^4, 2^64-1, max(1, 2)"), ElementsAre(16, 48, ~0ULL, 2));
  EXPECT_THAT(counts("2^10..2^12"), ElementsAre(1024, 2048, 4096));
  EXPECT_THAT(counts("8..1K:x8"), ElementsAre(8, 64, 512));
  EXPECT_THAT(counts("1024..3072:+1024,2K"), ElementsAre(1024, 2048, 3072));
  EXPECT_THAT(counts("2^62..18446744073709551615"), ElementsAre(1ULL << 62U, 1ULL << 63U));
  EXPECT_EQ(parse_seconds("time", "250ms"), 0.25);
  EXPECT_EQ(parse_seconds("time", " 2 s"), 2);
}

TEST(Numbers, WhatIsAmbiguousOrOverflowsIsRefused) {
  for (const char* text : {"",
                           "0",
                           "-1",
                           "1,024",
                           "010",
                           "1.000",
                           "1.5",
                           "1e-3",
                           "1MB",
                           "0x",
                           "1 000",
                           "4,",
                           "2^64",
                           "1e20",
                           "18446744073709551616",
                           "17179869184G",
                           "8..4",
                           "1..8:x1",
                           "1..8:+0",
                           "1..8:4",
                           "..8",
                           "2^"}) {
    EXPECT_THROW(counts(text), UsageError) << text;
  }
  for (const char* text : {"", "0", "-1", "nan", "inf", "0,5", "5 min", "1k"}) {
    EXPECT_THROW(parse_seconds("time", text), UsageError) << text;
  }
}

/// Replaces, inserts or removes a few characters.
std::string mutated(std::string text, std::string_view alphabet, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t place = random() % (text.size() + 1);
    const std::size_t removed = random() % 2;
    const std::size_t added = random() % 2;
    text.replace(place, removed, added, alphabet[random() % alphabet.size()]);
  }
  return text;
}

TEST(Fuzz, SizesAreWithinBoundsOrRefused) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text = mutated("2^4..1.5K:x2,1e3,7..90:+9", "0123456789^.:,+-xeKMG ", random);
    try {
      EXPECT_THAT(list_counts("size", {text}, {.least = 2, .most = 5000}),
                  testing::Each(testing::AllOf(testing::Ge(2), testing::Le(5000))))
          << text;
      ++accepted;
    } catch (const UsageError&) {
      continue;
    }
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(500), testing::Lt(4500)));
}

TEST(Fuzz, ScenariosGiveCasesOrAUsageError) {
  const std::string valid =
      R"({"schema":1,"defaults":{"runs":3},"threshold":2,"known_failures":[{"cases":"a","reason":"b"}],
      "benchmarks":[{"benchmark":"scan","n":[8,"1K"],"fit":true,"tune":{"vectors":2}},{"benchmark":"fma-flops","accum":4}]})";
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text = mutated(valid, "{}[]\",:/*\\-.09e \xff", random);
    try {
      EXPECT_FALSE(cases::expand(cases::parse_scenario(text, "fuzz"), {}).empty()) << text;
      ++accepted;
    } catch (const UsageError&) {
      continue;
    }
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(100), testing::Lt(4500)));
}

}  // namespace
}  // namespace vkbench
