#include "tools/collective_time.hpp"

#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools {

// A selector stands for whatever it ends up with.
bool cannot_take(coll::Chooser& chooser, const Trial& trial, const coll::Plan& plan) {
  return plan.fell_back && !trial.algorithm.empty() &&
         chooser.choice(trial.collective, trial.algorithm).algorithm != nullptr;
}

Timing time_collective(const scenario::Scenario& scenario, coll::Chooser& chooser,
                       const Trial& trial) {
  const drivers::CollectiveTimer timer(scenario, chooser, trial.collective);
  const coll::Plan& plan = timer.plan(trial.algorithm, trial.bytes);
  if (cannot_take(chooser, trial, plan)) return {std::nullopt, plan.note};

  const drivers::Timed result = scenario.options.gpus ? timer.time_on_stream(plan, trial.bytes)
                                                      : timer.time(plan, trial.bytes);
  if (result.stop == engine::Stop::done)
    return {trial.takes_mean ? result.mean : result.time, plan.note};
  return {std::nullopt, result.stop == engine::Stop::nothing_to_come
                            ? "it ends in a deadlock; see 'tutti verify'"
                            : "it would take more than 50 days"};
}

}  // namespace tutti::tools
