#include "engine/engine.hpp"

#include <gmock/gmock.h>

#include "../plain_scenario.hpp"
#include "kernel/local_port.hpp"

namespace tutti::engine {
namespace {

// One rank that sleeps for a second so many times.
class Sleeper final : public Driver, kernel::LocalPort {
 public:
  Sleeper(Engine& engine, int sleeps, bool ends)
      : LocalPort(engine.kernel()), left_(sleeps), ends_(ends) {}

  bool is_done() override { return ends_ && left_ < 0; }
  void take_turn(kernel::Turn turn) override {
    begin_turn(turn);
    if (left_-- > 0) sleep(sim::second);
  }

 private:
  void suspend() override {}

  int left_;
  bool ends_;
};

std::pair<Stop, sim::Time> outcome_of(bool ends, Limits limits) {
  const scenario::Scenario scenario = plain_scenario(1);
  Engine engine(scenario);
  Sleeper driver(engine, 10, ends);
  const Result result = engine.run(driver, limits);
  return {result.stop, result.time / sim::second};
}

TEST(Engine, SaysWhyAndWhenARunHasStopped) {
  using testing::Pair;
  EXPECT_THAT(outcome_of(true, {}), Pair(Stop::done, 10));
  EXPECT_THAT(outcome_of(false, {}), Pair(Stop::nothing_to_come, 10));
  EXPECT_THAT(outcome_of(true, {.time = 7 * sim::second / 2}), Pair(Stop::time_limit, 3));
  EXPECT_THAT(outcome_of(true, {.turns = 4}), Pair(Stop::work_limit, 4));
}

}  // namespace
}  // namespace tutti::engine
