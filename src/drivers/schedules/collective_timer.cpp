#include "drivers/schedules/collective_timer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "exec/executor.hpp"

namespace tutti::drivers {
namespace {

int largest_divisor_within_root(int number, int degree) {
  int best = 1;
  for (int side = 2; std::pow(side, degree) <= number; ++side) {
    if (number % side == 0) best = side;
  }
  return best;
}

// As near to a cube as the number allows.
std::vector<int> mesh_sides(int ranks) {
  const int shortest = largest_divisor_within_root(ranks, 3);
  const int middle = largest_divisor_within_root(ranks / shortest, 2);
  std::vector<int> sides{ranks / shortest / middle, middle, shortest};
  std::ranges::sort(sides, std::greater());
  return sides;
}

coll::CartesianSurroundings surroundings_of(const scenario::Scenario& scenario) {
  std::vector<kernel::Rank> everyone(scenario.ranks());
  std::iota(everyone.begin(), everyone.end(), 0);
  return {exec::lay_out(*scenario.machine, scenario.hosts, everyone), mesh_sides(scenario.ranks()),
          true};
}

coll::Schedule in_a_row(const coll::Plan* plan, coll::Call call, int calls) {
  for (int made = 0; made < calls; ++made)
    co_yield plan->schedule(call);
}

}  // namespace

CollectiveTimer::CollectiveTimer(scenario::Scenario scenario, coll::Chooser& chooser,
                                 coll::Collective collective)
    : scenario_(std::move(scenario)),
      chooser_(chooser),
      collective_(collective),
      surroundings_(surroundings_of(scenario_)) {}

CallOf CollectiveTimer::calls_of(coll::Count bytes) const {
  return [this, bytes](int rank) {
    return coll::sample_call(collective_, scenario_.ranks(), rank, 0, bytes, surroundings_);
  };
}

const coll::Plan& CollectiveTimer::plan(const std::string& algorithm, coll::Count bytes) const {
  const coll::Call call = calls_of(bytes)(0);
  if (algorithm.empty()) return chooser_.plan(call);
  return chooser_.plan(call, chooser_.choice(collective_, algorithm));
}

Timed CollectiveTimer::time(const coll::Plan& plan, coll::Count bytes, engine::Limits limits,
                            Trimming trimming) const {
  const int calls = trimming.calls;
  const auto schedule_of = [&](const coll::Call& call) {
    return calls == 1 ? plan.schedule(call) : in_a_row(&plan, call, calls);
  };
  return run_schedules(scenario_, chooser_, calls_of(bytes), schedule_of, limits, trimming);
}

}  // namespace tutti::drivers
