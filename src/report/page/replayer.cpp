#include "report/page/replayer.hpp"

#include <new>
#include <utility>

#include "base/input_error.hpp"
#include "drivers/replay/graph/graph_driver.hpp"
#include "drivers/replay/trace_driver.hpp"

namespace tutti::report {
namespace {

engine::Result play(const trace::Recorded& recorded, const scenario::Scenario& scenario,
                    engine::Limits limits) {
  engine::Engine engine(scenario);
  if (recorded.graphs) {
    drivers::GraphDriver driver(engine.kernel(), scenario, *recorded.graphs);
    return engine.run(driver, limits);
  }
  trace::Trace trace(recorded.path, scenario.ranks());
  drivers::TraceDriver driver(engine.kernel(), scenario, trace);
  return engine.run(driver, limits);
}

}  // namespace

Replayer::Replayer(const FinishedRun& run) : run_(run) {
  constexpr std::uint64_t actions_for_a_message = 2;
  if (!run.trace.path.empty())
    work_ = run.messages + run.scenario.ranks() + run.trace.actions / actions_for_a_message;
}

std::optional<sim::Time> Replayer::time_in(const scenario::Scenario& changed, sim::Time limit) const
    try {
  const std::uint64_t most_work = 4 * work_ + 100'000;
  const engine::Result result = play(run_.trace, changed, {limit, most_work, 8 * most_work});
  if (result.stop == engine::Stop::done) return result.time;
  return result.stop == engine::Stop::time_limit ? std::optional(limit) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // such as for a route that the platform does not have
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

std::optional<sim::Time> Replayer::plain_time() {
  if (!std::exchange(has_played_plain_, true))
    plain_ = time_in(run_.scenario, 2 * sim::from_seconds(run_.profile.predicted));
  return plain_;
}

}  // namespace tutti::report
