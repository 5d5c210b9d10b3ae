#include "drivers/schedules/collective_timer.hpp"

#include <numeric>

#include "exec/executor.hpp"
#include "exec/gpu_messages.hpp"

namespace tutti::drivers {
namespace {

coll::CartesianSurroundings surroundings_of(const scenario::Scenario& scenario) {
  std::vector<kernel::Rank> everyone(scenario.ranks());
  std::iota(everyone.begin(), everyone.end(), 0);
  return {exec::lay_out(*scenario.machine, scenario.hosts, everyone),
          coll::sides_of_cube(scenario.ranks()), true};
}

coll::Schedule in_a_row(const coll::Plan* plan, coll::Call call, int calls) {
  // The run starts the kernel of the first.
  co_yield plan->schedule(call);
  for (int made = 1; made < calls; ++made) {
    coll::Schedule next = plan->schedule(call);
    if (call.on_gpus) next = exec::in_kernel(call, std::move(next));
    co_yield std::move(next);
  }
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
    coll::Call call =
        coll::sample_call(collective_, scenario_.ranks(), rank, 0, bytes, surroundings_);
    call.on_gpus = scenario_.options.gpus;
    return call;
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

Timed CollectiveTimer::time_on_stream(const coll::Plan& plan, coll::Count bytes,
                                      engine::Limits limits) const {
  constexpr int queued = 20;

  // Only a root can run far ahead of the others. Elsewhere the second call stands for all the rest.
  constexpr int few_ranks = 64;
  const bool runs_all =
      traits_of(collective_).has(coll::Traits::rooted) && scenario_.ranks() <= few_ranks;
  Timed result = time(plan, bytes, limits, {.calls = runs_all ? queued : 2});
  if (result.stop != engine::Stop::done) return result;
  const Timed first = runs_all ? result : time(plan, bytes);

  // The first call waits for its host, and the others only if that is slower than the GPU.
  const sim::Time launch = scenario_.model.gpu.launch;
  const auto each = [&](sim::Time all, sim::Time one) {
    const sim::Time on_gpu =
        runs_all ? all / queued : one / queued + (all - one) / queued * (queued - 1);
    return std::max(on_gpu, launch) + std::min(on_gpu, launch) / queued;
  };
  result.time = each(result.time, first.time);
  result.mean = each(result.mean, first.mean);
  return result;
}

}  // namespace tutti::drivers
