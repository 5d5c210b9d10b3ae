#include "os/stopwatch.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <ctime>

namespace tutti::os {
namespace {

// Both sides are CPU time, so the machine's load does not matter.
TEST(Stopwatch, CountsComputationButNotTimeOffTheProcessor) {
  Stopwatch stopwatch;
  const std::clock_t first = std::clock();
  stopwatch.start();
  usleep(50'000);
  while (std::clock() - first < CLOCKS_PER_SEC / 50) {
  }
  const double measured = sim::to_seconds(stopwatch.stop());
  EXPECT_NEAR(measured, static_cast<double>(std::clock() - first) / CLOCKS_PER_SEC, 0.01);
}

}  // namespace
}  // namespace tutti::os
