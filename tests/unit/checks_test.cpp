#include "workload/checks.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "suites/sort/keys.h"

namespace vkbench {
namespace {

using Words = std::vector<std::uint32_t>;

template <typename T>
Source<T> source_of(const std::vector<T>& values) {
  return computed<T>([values](std::uint64_t i) { return values[i]; });
}

/// In chunks of three, so that every check has to carry its state across chunks.
template <typename T>
Reader<T> reader_of(const std::vector<T>& values) {
  return [values](const gpu::ChunkHandler<const T>& visit) {
    for (std::size_t first = 0; first < values.size(); first += 3) {
      visit(first, std::span(values).subspan(first, std::min<std::size_t>(3, values.size() - first)));
    }
  };
}

Mismatch sort_verdict(const Words& input, const Words& output) {
  return check_sort(source_of(input), input.size(), reader_of(output));
}

TEST(Checks, ASortMustKeepItsKeysAndNotOnlyOrderThem) {
  const Words input{5, 0, 9, 2, 2, 7};
  EXPECT_EQ(sort_verdict(input, {0, 2, 2, 5, 7, 9}), std::nullopt);
  EXPECT_EQ(sort_verdict(input, {0, 2, 5, 5, 7, 9}), "index 2: expected 2, got 5");
  EXPECT_EQ(sort_verdict(input, {0, 2, 5, 2, 7, 9}), "index 2: expected 2, got 5");
  EXPECT_EQ(sort_verdict(input, {0, 2, 2, 6, 6, 9}), "index 3: expected 5, got 6");
}

TEST(Checks, PairsMustKeepTheirOrder) {
  const std::vector<Pair> input{{7, 0}, {3, 1}, {7, 2}, {7, 3}};
  const auto verdict = [&](const std::vector<Pair>& output) {
    return check_sort(source_of(input), input.size(), reader_of(output));
  };
  EXPECT_EQ(verdict({{3, 1}, {7, 0}, {7, 2}, {7, 3}}), std::nullopt);
  EXPECT_EQ(verdict({{3, 1}, {7, 0}, {7, 3}, {7, 2}}),
            "index 2: expected key 7 with value 2, got key 7 with value 3");
}

TEST(Checks, AnyOneChangedElementIsFoundWhereItIs) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    Words input(1 + random() % 40);
    std::generate(input.begin(), input.end(), std::ref(random));
    Words sorted = input;
    Words scanned = input;
    std::sort(sorted.begin(), sorted.end());
    std::inclusive_scan(input.begin(), input.end(), scanned.begin());
    ASSERT_EQ(sort_verdict(input, sorted), std::nullopt);
    ASSERT_EQ(check_scan(source_of(input), reader_of(scanned)), std::nullopt);

    const std::size_t place = random() % input.size();
    const std::uint32_t bit = 1U << random() % 32;
    sorted[place] ^= bit;
    scanned[place] ^= bit;
    const auto names_place = testing::Optional(testing::StartsWith("index " + std::to_string(place) + ":"));
    EXPECT_THAT(sort_verdict(input, sorted), names_place);
    EXPECT_THAT(check_scan(source_of(input), reader_of(scanned)), names_place);
  }
}

TEST(Checks, TheToleranceAllowsRoundingButNoMissingElementOrPoison) {
  const std::vector<float> input(1000, 0.1F);
  std::vector<float> output(input.size());
  std::inclusive_scan(input.begin(), input.end(), output.begin());
  const auto verdict = [&] { return check_rounded_scan(source_of(input), reader_of(output), 1); };
  EXPECT_EQ(verdict(), std::nullopt);
  output[999] = output[998];
  EXPECT_THAT(verdict(), testing::Optional(testing::StartsWith("index 999:")));
  output[5] = std::bit_cast<float>(kPoison);
  EXPECT_THAT(verdict(), testing::Optional(testing::StartsWith("index 5:")));
}

}  // namespace
}  // namespace vkbench
