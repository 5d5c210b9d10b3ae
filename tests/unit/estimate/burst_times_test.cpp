#include "drivers/program/estimate/burst_times.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "drivers/program/estimate/burst_traffic.hpp"

namespace tutti::drivers {
namespace {

constexpr float millisecond = 1e-3F;

// Ranks whose true work is known, on a machine with interrupts and a neighbour that comes and goes.
struct NoisyRun {
  int ranks = 256;
  int steps = 12;
  float sensitivity = 0;
  float cold_factor = 1;  // on all but each tenth burst

  struct Result {
    double busiest = 0;  // of each step, over the truth
    double mean = 0;
  };

  Result run(unsigned seed, const std::function<float(int rank, int step)>& work) const {
    std::mt19937 random(seed);
    const auto chance = [&] { return std::uniform_real_distribution<float>()(random); };
    BurstTimes times;
    BurstTimes::Common of_program;
    std::vector<BurstTimes::Own> own(ranks);
    Result estimated;
    Result truth;
    float crowding = 0;
    for (int step = 0; step < steps; ++step) {
      float longest = 0;
      float truly_longest = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const float seconds = work(rank, step);
        const float before = crowding;
        if (chance() < 0.15F) crowding = crowding > 0 ? 0 : 0.8F;
        const bool is_cold = cold_factor > 1 && (step * ranks + rank) % 10 != 0;
        float reading = seconds * (1 + sensitivity * std::lerp(before, crowding, chance())) *
                        (is_cold ? cold_factor : 1) * (1 + 0.02F * chance());
        if (chance() < 500 * seconds) reading += 60e-6F * chance();
        const float estimate = times.estimate({.seconds = reading,
                                               .crowding_before = before,
                                               .crowding_after = crowding,
                                               .worst_crowding = 0.8F,
                                               .is_cold = is_cold,
                                               .warming = cold_factor * seconds},
                                              &own[rank], of_program);
        longest = std::max(longest, estimate);
        truly_longest = std::max(truly_longest, seconds);
        estimated.mean += estimate;
        truth.mean += seconds;
      }
      if (step == 0) continue;  // it is still learning
      estimated.busiest += longest;
      truth.busiest += truly_longest;
    }
    return {estimated.busiest / truth.busiest, estimated.mean / truth.mean};
  }

  void expect_right(double tolerance, const std::function<float(int, int)>& work) const {
    for (unsigned seed = 1; seed <= 5; ++seed) {
      const Result result = run(seed, work);
      EXPECT_NEAR(result.busiest, 1, tolerance) << "seed " << seed;
      EXPECT_NEAR(result.mean, 1, tolerance) << "seed " << seed;
    }
  }
};

TEST(BurstTimes, EvenWorkStaysEven) {
  NoisyRun().expect_right(0.06, [](int, int) { return 0.05F * millisecond; });
  NoisyRun{.sensitivity = 0.9F}.expect_right(0.15, [](int, int) { return 0.05F * millisecond; });
}

TEST(BurstTimes, ColdCachesAreTakenOut) {
  NoisyRun{.cold_factor = 3}.expect_right(0.1, [](int, int) { return 0.01F * millisecond; });
}

TEST(BurstTimes, ALastingExcessStaysThoughItIsLessThanAnInterrupt) {
  NoisyRun().expect_right(0.06, [](int rank, int) { return rank == 7 ? 60e-6F : 50e-6F; });
}

TEST(BurstTimes, APassingExcessStays) {
  const auto moving = [](int rank, int step) {
    return (rank == 19 * step ? 2.5F : 1) * millisecond;
  };
  NoisyRun().expect_right(0.06, moving);
  NoisyRun{.sensitivity = 0.9F}.expect_right(0.15, moving);
}

TEST(BurstTimes, RandomWorkStaysRandom) {
  std::mt19937 random(1);
  NoisyRun().expect_right(0.1, [&](int, int) {
    return std::uniform_real_distribution(millisecond, 2 * millisecond)(random);
  });
}

TEST(BurstTimes, WorkThatComesTooOftenForAnInterruptIsCharged) {
  NoisyRun{.ranks = 1, .steps = 5000}.expect_right(
      0.1, [](int, int step) { return step % 10 == 0 ? 80e-6F : 2e-6F; });
}

TEST(BurstTraffic, FollowsWatchedBurstsOfLikeLengthAndScalesTheOthers) {
  BurstTraffic traffic;
  EXPECT_EQ(traffic.passes(1), 0);
  traffic.add(1, 3);
  traffic.add(0.01F, 0);
  EXPECT_EQ(traffic.passes(1.3F), 3);
  EXPECT_EQ(traffic.passes(0.012F), 0);
  EXPECT_EQ(traffic.passes(10), 30);
}

TEST(BurstTimes, BlamesAStallOnlyForALoneBurstOfAnotherRankThanTheRoot) {
  BurstTimes times;
  BurstTimes::Common common;
  const auto after_even_work = [&](Reading reading) {
    for (int burst = 0; burst < 2000; ++burst)
      times.estimate({.seconds = millisecond}, nullptr, common);
    return times.estimate(reading, nullptr, common) / millisecond;
  };
  EXPECT_FLOAT_EQ(after_even_work({.seconds = 3 * millisecond}), 1);
  EXPECT_FLOAT_EQ(after_even_work({.seconds = 3 * millisecond}), 3);
  EXPECT_FLOAT_EQ(after_even_work({.seconds = 5 * millisecond, .is_of_root = true}), 5);
  EXPECT_FLOAT_EQ(after_even_work({.seconds = 8 * millisecond}), 1);
  EXPECT_FLOAT_EQ(after_even_work({.seconds = 12 * millisecond}), 12);
}

TEST(BurstTraffic, LearnsNothingFromABurstOfNoLength) {
  BurstTraffic traffic;
  traffic.add(0, 0);
  EXPECT_EQ(traffic.passes(2e-6F), 0);
  traffic.add(1e-3F, 2);
  EXPECT_EQ(traffic.passes(3e-3F), 2);
}

}  // namespace
}  // namespace tutti::drivers
