#include "drivers/schedules/collective_timer.hpp"

#include <gmock/gmock.h>

#include "../plain_scenario.hpp"
#include "drivers/schedules/thinning.hpp"

namespace tutti::drivers {
namespace {

TEST(CollectiveTimer, RecursiveDoublingTakesALatencyForEachDoubling) {
  const scenario::Scenario scenario = plain_scenario(8);
  coll::Chooser chooser = scenario.new_chooser();
  const CollectiveTimer timer(scenario, chooser, coll::Collective::allgather);
  const coll::Plan& plan = timer.plan("recursive_doubling", 1000);

  const engine::Result one = timer.time(plan, 1000);
  EXPECT_EQ(one.stop, engine::Stop::done);
  EXPECT_EQ(one.traffic.messages, 8 * 3);
  EXPECT_NEAR(sim::to_seconds(one.time), 3 * 10e-6 + 7e-6, 1e-9);
  EXPECT_NEAR(sim::to_seconds(timer.time(plan, 1000, {}, {5}).time), 5 * 37e-6, 5e-9);
  EXPECT_EQ(timer.time(plan, 1000, {.messages = 10}).stop, engine::Stop::work_limit);
}

// Each round takes a latency and a block, whether it is simulated or skipped.
TEST(CollectiveTimer, ARingThatSkipsRoundsKeepsItsFormula) {
  constexpr int ranks = 96;
  scenario::Scenario scenario = plain_scenario(ranks);
  scenario.options.tolerance = 0.002;
  coll::Chooser chooser = scenario.new_chooser();
  const CollectiveTimer timer(scenario, chooser, coll::Collective::allgather);
  const coll::Plan& plan = timer.plan("ring", 1000);

  const engine::Result skipped = timer.time(plan, 1000, {.messages = ranks * ranks / 2});
  EXPECT_EQ(skipped.stop, engine::Stop::done);
  EXPECT_EQ(skipped.traffic.messages, ranks * (ranks - 1));
  EXPECT_NEAR(sim::to_seconds(skipped.time), (ranks - 1) * 11e-6, 1e-8);
  EXPECT_EQ(timer.time(plan, 1000, {.time = skipped.time / 2}).stop, engine::Stop::time_limit);
}

TEST(Thinning, KeepsRunsOfRoundsFromAllOverAnExchange) {
  for (const int rounds : {2000, 2047, 4095, 5000}) {
    Thinning thinning(1, rounds);
    std::vector<int> kept;
    for (int round = 0; round < rounds; ++round) {
      const bool sends = thinning.keeps_send(0);
      ASSERT_EQ(thinning.keeps_receive(0), sends);
      if (sends) kept.push_back(round);
    }
    EXPECT_DOUBLE_EQ(static_cast<double>(kept.size()) * thinning.scale(), rounds);
    EXPECT_LT(kept.front(), rounds / 4);
    EXPECT_GT(kept.back(), rounds / 4 * 3);
  }
}

}  // namespace
}  // namespace tutti::drivers
