#include "tools/collective_time.hpp"

#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools {

// A selector stands for whatever it ends up with.
bool cannot_take(coll::Chooser& chooser, const Trial& trial, const coll::Plan& plan) {
  return plan.fell_back && !trial.algorithm.empty() &&
         chooser.choice(trial.collective, trial.algorithm).algorithm != nullptr;
}

// Many ranks even the noise out.
std::vector<scenario::Scenario> with_seeds(const scenario::Scenario& scenario) {
  constexpr int seeds = 4;
  constexpr int most_ranks = 64;
  const auto& transport = scenario.protocol().transport;
  const bool is_noisy = transport && (transport->jitter > 0 || transport->noise > 0);
  std::vector<scenario::Scenario> all(is_noisy && scenario.ranks() <= most_ranks ? seeds : 1,
                                      scenario);
  for (std::size_t each = 1; each < all.size(); ++each)
    all[each].model.protocol.transport->seed ^= each << 8;
  return all;
}

Timing time_collective(const scenario::Scenario& scenario, coll::Chooser& chooser,
                       const Trial& trial) {
  std::vector<scenario::Scenario> all = with_seeds(scenario);
  Timing mean{0};
  for (scenario::Scenario& seeded : all) {
    const drivers::CollectiveTimer timer(std::move(seeded), chooser, trial.collective);
    const coll::Plan& plan = timer.plan(trial.algorithm, trial.bytes);
    if (cannot_take(chooser, trial, plan)) return {std::nullopt, plan.note};

    const drivers::Timed result = scenario.options.gpus ? timer.time_on_stream(plan, trial.bytes)
                                                        : timer.time(plan, trial.bytes);
    if (result.stop == engine::Stop::nothing_to_come)
      return {std::nullopt, "it ends in a deadlock; see 'tutti verify'"};
    if (result.stop != engine::Stop::done) return {std::nullopt, "it would take more than 50 days"};
    mean = {*mean.time + (trial.takes_mean ? result.mean : result.time) / std::ssize(all),
            plan.note};
  }
  return mean;
}

}  // namespace tutti::tools
