#include "tools/collective_time.hpp"

#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools {

Timing time_collective(const scenario::Scenario& scenario, coll::Chooser& chooser,
                       const Trial& trial) {
  const drivers::CollectiveTimer timer(scenario, chooser, trial.collective);
  const coll::Plan& plan = timer.plan(trial.algorithm, trial.bytes);
  // A selector stands for whatever it ends up with.
  const bool names_one =
      !trial.algorithm.empty() && chooser.choice(trial.collective, trial.algorithm).algorithm;
  if (plan.fell_back && names_one) return {std::nullopt, plan.note};

  const drivers::Timed result = timer.time(plan, trial.bytes);
  if (result.stop == engine::Stop::done)
    return {trial.takes_mean ? result.mean : result.time, plan.note};
  return {std::nullopt, result.stop == engine::Stop::nothing_to_come
                            ? "it ends in a deadlock; see 'tutti verify'"
                            : "it would take more than 50 days"};
}

}  // namespace tutti::tools
