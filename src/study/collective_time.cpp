#include "study/collective_time.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "exec/phantoms.hpp"

namespace tutti::study {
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

coll::CartesianSurroundings surroundings_of(const exec::Executor& executor, int ranks) {
  std::vector<kernel::Rank> everyone(ranks);
  std::iota(everyone.begin(), everyone.end(), 0);
  return {executor.lay_out(everyone), mesh_sides(ranks), true};
}

}  // namespace

coll::CartesianSurroundings sample_surroundings(const runtime::Cluster& cluster,
                                                coll::Chooser& chooser) {
  network::Network network = cluster.new_network();
  const exec::Phantoms phantoms(network, cluster.hosts(), cluster.protocol(), chooser);
  return surroundings_of(phantoms.executor(), cluster.ranks());
}

Timing time_collective(const runtime::Cluster& cluster, coll::Chooser& chooser,
                       const Trial& trial) {
  const int ranks = cluster.ranks();
  network::Network network = cluster.new_network();
  exec::Phantoms phantoms(network, cluster.hosts(), cluster.protocol(), chooser);

  const coll::CartesianSurroundings surroundings = surroundings_of(phantoms.executor(), ranks);
  const auto call_of = [&](int rank) {
    return coll::sample_call(trial.collective, ranks, rank, 0, trial.bytes, surroundings);
  };
  const coll::Choice& choice = chooser.choice(trial.collective, trial.algorithm);
  const coll::Plan& plan = chooser.plan(call_of(0), choice);
  // A selector stands for whatever it ends up with.
  if (plan.fell_back && choice.algorithm) return {std::nullopt, plan.note};

  const auto schedule_of = [&](const coll::Call& call) { return plan.schedule(call); };
  if (const auto time = phantoms.play(call_of, schedule_of)) return {time, plan.note};
  return {std::nullopt, phantoms.is_deadlocked() ? "it ends in a deadlock; see 'tutti verify'"
                                                 : "it would take more than 50 days"};
}

}  // namespace tutti::study
