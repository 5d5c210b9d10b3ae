#include "drivers/schedules/bare_schedules.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <stdexcept>

#include "drivers/schedules/steady_loops.hpp"
#include "drivers/schedules/thinning.hpp"
#include "exec/run.hpp"
#include "kernel/local_port.hpp"

namespace tutti::drivers {
namespace {

class BareSchedules final : public engine::Driver, public kernel::LocalPort, public exec::Members {
 public:
  BareSchedules(engine::Engine& engine, const scenario::Scenario& scenario, coll::Chooser& chooser,
                const CallOf& call_of, const ScheduleOf& schedule_of, double tolerance_of_loops)
      : LocalPort(engine.kernel()),
        engine_(engine),
        clocks_(engine.kernel()),
        loops_(clocks_, *this, scenario.hosts,
               std::max(scenario.options.tolerance, tolerance_of_loops)),
        executor_(*this, nullptr, chooser, *scenario.machine, scenario.hosts),
        call_of_(call_of),
        schedule_of_(schedule_of) {
    if (scenario.options.gpus) gpus_ = scenario.gpu_of_each_rank();
    if (scenario.options.tolerance > 0) executor_.set_skipper(&loops_);
  }

  void keep_one_host(std::span<const machine::HostId> hosts) {
    hosts_ = hosts;
    loops_.keep_only(static_cast<int>(std::ranges::count(hosts, hosts.front())));
  }

  void thin(int messages) {
    thinning_.emplace(clocks_.ranks(), messages);
    executor_.set_skipper(nullptr);
  }

  Timed run(engine::Limits limits) {
    const double scale = thinning_ ? thinning_->scale() : 1;
    const auto scaled = [](sim::Time time, double factor) {
      return factor == 1 ? time : sim::from_seconds(sim::to_seconds(time) * factor);
    };
    limits.time = scaled(limits.time, 1 / scale);
    limit_ = limits.time;
    Timed result{engine_.run(*this, limits)};
    if (result.stop == engine::Stop::done)
      result.stop = engine::Stop::time_limit;
    else if (result.stop == engine::Stop::nothing_to_come && have_all_ended())
      result.stop = engine::Stop::done;
    result.time = scaled(result.time + loops_.skipped_time(), scale);
    result.traffic.messages = std::llround(
        static_cast<double>(result.traffic.messages + loops_.skipped_messages()) * scale);
    result.mean = std::llround(sum_of_ends_ / clocks_.ranks() * scale);
    return result;
  }

  // The engine's own limit knows nothing of the time that was skipped.
  bool is_done() override { return clocks_.now() + loops_.skipped_time() > limit_; }
  bool have_all_ended() const { return std::ranges::all_of(runs_, &exec::Run::ended); }

  void take_turn(kernel::Turn turn) override {
    if (is_left_out(turn.rank)) return;
    prefetch_turns();
    begin_turn(turn);
    loops_.note_turn(turn.rank);
    if (turn.token != kernel::program_token) return kernel::ProgressTask::from(turn.token).resume();
    const coll::Call call = call_of_(turn.rank);
    runs_
        .emplace_back(executor_, call, schedule_of_(call),
                      exec::Channel{.members = this, .gpus = gpus_}, nullptr)
        .start();
  }

  kernel::RequestId post(const kernel::Send& send) override {
    if (send.alone) return LocalPort::post(send);
    const bool is_sampled = !thinning_ || thinning_->keeps_send(rank());
    return is_sampled && !is_left_out(send.to) ? LocalPort::post(send) : completed_request();
  }
  kernel::RequestId post(const kernel::Receive& receive) override {
    const bool is_sampled = !thinning_ || thinning_->keeps_receive(rank());
    return is_sampled && !is_left_out(receive.envelope.source) ? LocalPort::post(receive)
                                                               : completed_request();
  }
  void charge(kernel::Handling handling) override {
    if (!thinning_ || thinning_->is_sampling(rank())) LocalPort::charge(handling);
  }

  void close(kernel::RequestId request) override {
    sum_of_ends_ += static_cast<double>(clocks_.clock_of(rank()) + loops_.skipped_time());
    LocalPort::close(request);
  }

  kernel::Rank world_rank(int rank) const override { return rank; }

 private:
  void suspend() override { throw std::logic_error("a schedule has waited for its turn"); }

  bool is_left_out(kernel::Rank rank) const { return !hosts_.empty() && hosts_[rank] != hosts_[0]; }

  kernel::RequestId completed_request() {
    const kernel::RequestId request = open();
    LocalPort::close(request);
    return request;
  }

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
  std::span<const machine::HostId> hosts_;  // empty if all run
  std::optional<Thinning> thinning_;
  sim::Time limit_ = sim::horizon;
  double sum_of_ends_ = 0;
  exec::Executor executor_;
  const CallOf& call_of_;
  const ScheduleOf& schedule_of_;
  std::vector<std::int8_t> gpus_;
  std::deque<exec::Run> runs_;
};

}  // namespace

Timed run_schedules(scenario::Scenario scenario, coll::Chooser& chooser, const CallOf& call_of,
                    const ScheduleOf& schedule_of, engine::Limits limits, Trimming trimming) {
  kernel::Protocol& protocol = scenario.model.protocol;
  if (protocol.transport) protocol.transport->start_skew = 0;
  protocol.handling.collective *= trimming.calls;
  limits.time += protocol.start_cost;

  engine::Engine engine(scenario);
  BareSchedules driver(engine, scenario, chooser, call_of, schedule_of,
                       trimming.tolerance_of_loops);
  if (trimming.keeps_one_host) driver.keep_one_host(scenario.hosts);
  if (trimming.thinned_messages > 0) driver.thin(trimming.thinned_messages);
  Timed result = driver.run(limits);
  result.mean -= protocol.start_cost;
  result.time -= protocol.start_cost;
  return result;
}

}  // namespace tutti::drivers
