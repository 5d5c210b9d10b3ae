#include "drivers/schedules/collective_timer.hpp"

#include <gmock/gmock.h>

#include "../plain_scenario.hpp"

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

}  // namespace
}  // namespace tutti::drivers
