#include "measure/instruments/cores.h"

#include <gtest/gtest.h>

namespace vkbench::measure {
namespace {

TEST(Cores, ASlowCoreIsAvoidedAndTheThreadIsFreedAgain) {
  const std::vector<int> cores = allowed_cores();
  if (cores.size() < 2) {
    GTEST_SKIP() << "there is one core";
  }
  for (const int slow : {cores.front(), cores.back()}) {
    EXPECT_NE(quickest_core(cores, [&] { return allowed_cores() == std::vector{slow} ? 2.0 : 1.0; }).value(),
              slow);
  }
  EXPECT_EQ(allowed_cores(), cores);
}

}  // namespace
}  // namespace vkbench::measure
