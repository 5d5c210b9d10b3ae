#include "runtime/preload/fibers/fiber_simulation.hpp"

#include <unistd.h>

#include <utility>

#include "abi/runtime.hpp"
#include "host/long_computation.hpp"
#include "runtime/preload/spinning.hpp"
#include "support/code/backtrace.hpp"
#include "support/prefetch.hpp"

namespace tutti::runtime {

FiberSimulation::FiberSimulation(const host::Program& program, RunOptions run_options)
    : Simulation(std::move(run_options), memory_),
      fibers_(program, {cluster().ranks(), options().stack_size, options().tag_output}, *this),
      processes_(cluster().ranks()) {
  for (kernel::Rank rank = 0; rank < cluster().ranks(); ++rank)
    processes_[rank].emplace(job_, rank);
  if (fibers_.moves_pages()) port_.spin_watch().expect_slow_switches();
  if (options().measure_compute) {
    port_.measure_computation(cluster().ranks(), options().core_speed,
                              cluster().protocol().shortest_burst,
                              cluster().settings().drops_short_bursts);
  }
}

void FiberSimulation::watch_computation() {
  const auto each_second = [this] {
    const int limit = options().debug.spin_limit;
    if (has_just_spun_for(limit) && !std::exchange(has_reported_spinning_, true))
      report_spinning(limit);
  };
  host::interrupt_long_computation(each_second, [this]() -> std::optional<std::uint64_t> {
    if (!port_.is_computing()) return std::nullopt;
    return kernel().now() + port_.rank();
  });
}

void FiberSimulation::take_turns() {
  watch_computation();
  while (const std::optional<kernel::Turn> turn = next_turn()) {
    if (kernel().upcoming_turn(1)) prefetch_turns();
    if (referee().has_ended(turn->rank)) continue;  // it has left a chore undone
    port_.begin_turn(*turn);
    if (turn->token != kernel::program_token) {
      kernel::Chore::prefetch_around(turn->token);
      kernel::Chore& chore = kernel::Chore::from(turn->token);
      if (!chore.runs_program_code()) {
        doing_chore_ = true;
        chore.resume();
        doing_chore_ = false;
        continue;
      }
    }
    abi::set_current(&*processes_[turn->rank]);
    fibers_.resume(turn->rank);
  }
}

// In two stages, since the first thing fetched says where the rest is.
void FiberSimulation::prefetch_turns() {
  const kernel::Turn* far = kernel().upcoming_turn(4);
  if (far && far->token != kernel::program_token) kernel::Chore::prefetch_around(far->token);

  const kernel::Turn& near = *kernel().upcoming_turn(1);
  if (near.token == kernel::program_token) {
    prefetch(processes_[near.rank]);
    fibers_.prefetch(near.rank);
  } else if (!referee().has_ended(near.rank)) {
    kernel::Chore::from(near.token).prefetch();
  }
}

std::vector<observe::CollectiveUse> FiberSimulation::collectives() const {
  std::vector<observe::CollectiveUse> all;
  for (const exec::Usage& usage : job_.executor().usage())
    all.push_back(describe(usage));
  return all;
}

sim::Time FiberSimulation::read_clock() {
  port_.charge_computation();
  const sim::Time now = port_.read_clock();
  port_.leave();
  return now;
}

void FiberSimulation::sleep(sim::Time duration) {
  port_.charge_computation();
  port_.sleep(duration);
  port_.leave();
}

void FiberSimulation::stand_by() {
  port_.forget_computation();  // it has only tried for a lock since it was charged
  standing_by_.insert(port_.rank());
  port_.stand_by();
  standing_by_.erase(port_.rank());
  port_.leave();
}

std::string FiberSimulation::host_name() {
  return job_.host_name(port_.rank());
}

void FiberSimulation::rank_ended(int rank, int status) {
  port_.forget_computation();
  const bool within_mpi = processes_[rank]->stage() == mpi::Process::Stage::running;
  record_end(rank, status, within_mpi,
             referee().would_blame(status, within_mpi) ? programs_call() : 0);
}

void FiberSimulation::crashed(int rank, const host::Crash& crash, bool stack_overflow) {
  const bool is_bad_access = crash.is_bad_access() && !stack_overflow;
  const std::optional<BadBuffer> buffer =
      is_bad_access ? memory_.buffer_in_copy(crash.was_writing) : std::nullopt;
  const int culprit = buffer ? buffer->rank : doing_chore_ ? port_.rank() : rank;
  const int status = report_crash_of(culprit, crash.signal, stack_overflow);
  if (buffer) {
    report_bad_buffer(*buffer, kernel(), glossary());
    _exit(status);
  }
  if (is_bad_access && (doing_chore_ || (rank >= 0 && processes_[rank]->depth() > 0)))
    report_bad_access_in_mpi();
  if (doing_chore_)
    write_error(fmt::format("  in or after {}\n", glossary().call(kernel().last_call(culprit))));
  else
    trace_interrupted_calls(write_error);
  _exit(status);
}

FiberSimulation::Job::Job(FiberSimulation& simulation)
    : ClusterJob(simulation.options(), simulation.cluster(), simulation.port_, simulation.port_),
      simulation_(simulation) {}

void FiberSimulation::Job::abort(int code) {
  simulation_.inspector().abort(simulation_.port_.rank(), code, programs_call());
}

void FiberSimulation::Job::fail(std::string_view message) {
  simulation_.inspector().fail(message, programs_call());
}

void FiberSimulation::Job::warn(std::string_view message) {
  simulation_.inspector().warn(simulation_.port_.rank(), message);
}

void FiberSimulation::Job::warn_of(std::string_view message, std::span<const mpi::Culprit> calls) {
  simulation_.inspector().warn_of(message, calls);
}

void FiberSimulation::Job::collective_fails(const mpi::Occasion& occasion) {
  simulation_.inspector().collective_fails(occasion);
}

void FiberSimulation::Job::collective_starts(const mpi::CollectiveCall& call) {
  simulation_.inspector().collective_starts(simulation_.port_.rank(), call);
}

void FiberSimulation::Job::communicator_named(kernel::ContextId context, std::string_view name) {
  simulation_.inspector().communicator_named(context, name);
}

}  // namespace tutti::runtime
