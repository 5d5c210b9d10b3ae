#include "drivers/schedules/bare_schedules.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <stdexcept>

#include "drivers/schedules/steady_loops.hpp"
#include "exec/run.hpp"
#include "kernel/local_port.hpp"

namespace tutti::drivers {
namespace {

class BareSchedules final : public engine::Driver, public kernel::LocalPort, public exec::Members {
 public:
  BareSchedules(engine::Engine& engine, const scenario::Scenario& scenario, coll::Chooser& chooser,
                const CallOf& call_of, const ScheduleOf& schedule_of)
      : LocalPort(engine.kernel()),
        engine_(engine),
        clocks_(engine.kernel()),
        loops_(clocks_, *this, scenario.options.tolerance),
        executor_(*this, nullptr, chooser, *scenario.machine, scenario.hosts),
        call_of_(call_of),
        schedule_of_(schedule_of) {
    if (scenario.options.tolerance > 0) executor_.set_skipper(&loops_);
  }

  Timed run(engine::Limits limits) {
    limit_ = limits.time;
    Timed result{engine_.run(*this, limits)};
    if (result.stop == engine::Stop::done)
      result.stop = engine::Stop::time_limit;
    else if (result.stop == engine::Stop::nothing_to_come && have_all_ended())
      result.stop = engine::Stop::done;
    result.time += loops_.skipped_time();
    result.traffic.messages += loops_.skipped_messages();
    result.mean = std::llround(sum_of_ends_ / clocks_.ranks());
    return result;
  }

  // The engine's own limit knows nothing of the time that was skipped.
  bool is_done() override { return clocks_.now() + loops_.skipped_time() > limit_; }
  bool have_all_ended() const { return std::ranges::all_of(runs_, &exec::Run::ended); }

  void take_turn(kernel::Turn turn) override {
    prefetch_turns();
    begin_turn(turn);
    loops_.note_turn(turn.rank);
    if (turn.token != kernel::program_token) return kernel::ProgressTask::from(turn.token).resume();
    const coll::Call call = call_of_(turn.rank);
    runs_.emplace_back(executor_, call, schedule_of_(call), exec::Channel{this}, nullptr).start();
  }

  void close(kernel::RequestId request) override {
    sum_of_ends_ += static_cast<double>(clocks_.clock_of(rank()) + loops_.skipped_time());
    LocalPort::close(request);
  }

  kernel::Rank world_rank(int rank) const override { return rank; }

 private:
  void suspend() override { throw std::logic_error("a schedule has waited for its turn"); }

  // In two stages, since the first thing fetched says where the rest is.
  void prefetch_turns() const {
    const kernel::Turn* const far = clocks_.upcoming_turn(3);
    if (far && far->token != kernel::program_token)
      kernel::ProgressTask::prefetch_around(far->token);
    const kernel::Turn* const near = clocks_.upcoming_turn(0);
    if (near && near->token != kernel::program_token)
      kernel::ProgressTask::from(near->token).prefetch();
  }

  engine::Engine& engine_;
  const kernel::Kernel& clocks_;
  SteadyLoops loops_;
  sim::Time limit_ = sim::horizon;
  double sum_of_ends_ = 0;
  exec::Executor executor_;
  const CallOf& call_of_;
  const ScheduleOf& schedule_of_;
  std::deque<exec::Run> runs_;
};

}  // namespace

Timed run_schedules(scenario::Scenario scenario, coll::Chooser& chooser, const CallOf& call_of,
                    const ScheduleOf& schedule_of, engine::Limits limits, int calls) {
  kernel::Protocol& protocol = scenario.model.protocol;
  if (protocol.transport) protocol.transport->start_skew = 0;
  protocol.handling.collective *= calls;
  limits.time += protocol.start_cost;

  engine::Engine engine(scenario);
  BareSchedules driver(engine, scenario, chooser, call_of, schedule_of);
  Timed result = driver.run(limits);
  result.mean -= protocol.start_cost;
  result.time -= protocol.start_cost;
  return result;
}

}  // namespace tutti::drivers
