#include "measure/instruments/clock_holder.h"

#include <gtest/gtest.h>

namespace vkbench::measure {
namespace {

/// A simulated GPU whose clock rises by a third after each 0.4 s of load, up to a ceiling.
class Governor : public testing::Test {
 protected:
  BusyKernel::Times run(std::uint64_t groups) {
    const double seconds = 1e-6 * static_cast<double>(groups) / speed;
    loaded += seconds;
    since_step += seconds;
    if (since_step > 0.4) {
      since_step = 0;
      speed = std::min(speed * 4 / 3, ceiling);
    }
    return {.gpu = seconds, .wall = seconds + 1e-5};
  }

  double speed = 1;
  double ceiling = 1;
  double loaded = 0;
  double since_step = 0;
  ClockHolder holder{[this](std::uint64_t groups) { return run(groups); }, true};
};

TEST_F(Governor, AnIdleClockIsRaisedHoweverOftenABoostWasOutOfReach) {
  for (int i = 0; i < 30; ++i) {
    speed = ceiling = 1.04;
    holder.recover();
    speed = ceiling = 1;
    holder.recover();
  }
  for (int i = 0; i < 30; ++i) {
    speed = 0.2;
    holder.recover();
    ASSERT_EQ(speed, 1) << "collapse " << i;
  }
}

TEST_F(Governor, AHotDeviceIsLoadedForSecondsInAll) {
  for (int i = 0; i < 100; ++i) {
    speed = ceiling = 1;
    holder.recover();
    speed = ceiling = 0.6;
    holder.recover();
  }
  EXPECT_LT(loaded, 10);
  EXPECT_NEAR(holder.speed(), 0.6, 1e-6);
}

}  // namespace
}  // namespace vkbench::measure
