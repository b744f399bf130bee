#include "results/statistics.h"

#include <gtest/gtest.h>

#include <random>

namespace vkbench::results {
namespace {

Rounds one_sample_each(const std::vector<double>& values) {
  Rounds rounds;
  for (const double value : values) {
    rounds.push_back({value});
  }
  return rounds;
}

TEST(Statistics, SummarizesAllSamples) {
  const Seconds seconds = summarize({{4, 1}, {2, 9}}, 0);
  EXPECT_EQ(seconds.median, 3);
  EXPECT_EQ(seconds.mean, 4);
  EXPECT_EQ(seconds.min, 1);
  EXPECT_EQ(seconds.max, 9);
}

TEST(Statistics, IntervalTakesTheTabulatedOrderStatistics) {
  EXPECT_FALSE(summarize(one_sample_each({1, 2, 3, 4, 5}), 0).interval);
  const Interval six = summarize(one_sample_each({1, 2, 3, 4, 5, 6}), 0).interval.value();
  EXPECT_EQ(six.low, 1);
  EXPECT_EQ(six.high, 6);
  const Interval twelve =
      summarize(one_sample_each({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), 0).interval.value();
  EXPECT_EQ(twelve.low, 3);
  EXPECT_EQ(twelve.high, 10);
}

TEST(Statistics, IntervalIsNoTighterThanTheTimer) {
  const Interval interval = summarize(Rounds(8, {100}), 2).interval.value();
  EXPECT_EQ(interval.low, 98);
  EXPECT_EQ(interval.high, 102);
}

TEST(Statistics, IntervalCoversTheTrueMedianWhenRoundsShareTheirNoise) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> between(0, 0.1);
  std::lognormal_distribution<double> within(0, 0.001);
  int covered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Rounds rounds(6 + trial % 20);
    for (auto& round : rounds) {
      const double level = between(random);
      round = {level * within(random), level * within(random), level * within(random)};
    }
    const Interval interval = summarize(rounds, 0).interval.value();
    covered += interval.low <= 1 && 1 <= interval.high ? 1 : 0;
  }
  EXPECT_GE(covered, 950);
}

TEST(Statistics, FlagsATrendAndNotNoise) {
  EXPECT_NEAR(drift(one_sample_each({10, 10, 10, 10.5, 10.5, 10.5, 11, 11, 11}), 0).value(), 0.1, 1e-9);
  EXPECT_FALSE(drift(one_sample_each({10, 12, 10, 12, 10, 12, 12, 10, 12}), 0));
}

}  // namespace
}  // namespace vkbench::results
