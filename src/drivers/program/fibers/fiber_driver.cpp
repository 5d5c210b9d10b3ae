#include "drivers/program/fibers/fiber_driver.hpp"

#include <unistd.h>

#include <utility>

#include "api/abi/runtime.hpp"
#include "base/code/backtrace.hpp"
#include "base/prefetch.hpp"
#include "drivers/program/spinning.hpp"
#include "os/long_computation.hpp"

namespace tutti::drivers {

FiberDriver::FiberDriver(const os::Program& program, const scenario::Scenario& given)
    : ProgramDriver(given, memory_),
      fibers_(program,
              {scenario().ranks(), scenario().stack_size, options().tag_output,
               options().ranks_as == "fibers", options().debug_rank >= 0},
              *this),
      processes_(scenario().ranks()) {
  for (kernel::Rank rank = 0; rank < scenario().ranks(); ++rank)
    processes_[rank].emplace(job_, rank);
  if (fibers_.statics().leaves_caches_cold()) port_.spin_watch().expect_slow_switches();
  port_.take_bursts_from(recorded_bursts(scenario()));
  if (scenario().measures_computation) port_.measure_computation(scenario());
}

void FiberDriver::watch_computation() {
  const auto each_second = [this] {
    const int limit = options().spin_limit;
    if (has_just_spun_for(limit) && !std::exchange(has_reported_spinning_, true))
      report_spinning(limit);
  };
  os::interrupt_long_computation(each_second, [this]() -> std::optional<std::uint64_t> {
    if (!port_.is_computing()) return std::nullopt;
    return kernel().now() + port_.rank();
  });
}

void FiberDriver::take_turns() {
  watch_computation();
  engine().run(*this);
}

void FiberDriver::take_turn(kernel::Turn turn) {
  if (kernel().upcoming_turn(1)) prefetch_turns();
  if (exit_tracker().has_ended(turn.rank)) return;  // it has left a progress task undone
  port_.begin_turn(turn);
  if (turn.token != kernel::program_token) {
    kernel::ProgressTask::prefetch_around(turn.token);
    kernel::ProgressTask& task = kernel::ProgressTask::from(turn.token);
    if (!task.runs_program_code()) {
      doing_task_ = true;
      task.resume();
      doing_task_ = false;
      return;
    }
  }
  abi::set_current(&*processes_[turn.rank]);
  fibers_.resume(turn.rank);
}

// In two stages, since the first thing fetched says where the rest is.
void FiberDriver::prefetch_turns() {
  const kernel::Turn* far = kernel().upcoming_turn(4);
  if (far && far->token != kernel::program_token) kernel::ProgressTask::prefetch_around(far->token);

  const kernel::Turn& near = *kernel().upcoming_turn(1);
  if (near.token == kernel::program_token) {
    prefetch(processes_[near.rank]);
    fibers_.prefetch(near.rank);
  } else if (!exit_tracker().has_ended(near.rank)) {
    kernel::ProgressTask::from(near.token).prefetch();
  }
}

std::vector<observe::CollectiveUse> FiberDriver::collectives() const {
  std::vector<observe::CollectiveUse> all;
  for (const exec::Usage& usage : job_.executor().usage())
    all.push_back(report::describe(usage));
  return all;
}

sim::Time FiberDriver::read_clock() {
  port_.charge_computation();
  const sim::Time now = port_.read_clock();
  port_.leave();
  return now;
}

void FiberDriver::sleep(sim::Time duration) {
  port_.charge_computation();
  port_.sleep(duration);
  port_.leave();
}

void FiberDriver::stand_by() {
  port_.forget_computation();  // it has only tried for a lock since it was charged
  standing_by_.insert(port_.rank());
  port_.stand_by();
  standing_by_.erase(port_.rank());
  port_.leave();
}

std::string FiberDriver::host_name() {
  return job_.host_name(port_.rank());
}

void FiberDriver::rank_ended(int rank, int status) {
  port_.forget_computation();
  const bool within_mpi = processes_[rank]->stage() == mpi::Process::Stage::running;
  record_end(rank, status, within_mpi,
             exit_tracker().would_blame(status, within_mpi) ? programs_call() : 0);
}

void FiberDriver::crashed(int rank, const os::Crash& crash, bool stack_overflow) {
  const bool is_bad_access = crash.is_bad_access() && !stack_overflow;
  const std::optional<BadBuffer> buffer =
      is_bad_access ? memory_.buffer_in_copy(crash.was_writing) : std::nullopt;
  const int culprit = buffer ? buffer->rank : doing_task_ ? port_.rank() : rank;
  const int status = report_crash_of(culprit, crash.signal, stack_overflow);
  if (buffer) {
    report_bad_buffer(*buffer, kernel(), glossary());
    _exit(status);
  }
  if (is_bad_access && (doing_task_ || (rank >= 0 && processes_[rank]->depth() > 0)))
    report_bad_access_in_mpi();
  if (doing_task_)
    write_error(fmt::format("  in or after {}\n", glossary().call(kernel().last_call(culprit))));
  else
    trace_interrupted_calls(write_error);
  _exit(status);
}

FiberDriver::Job::Job(FiberDriver& driver)
    : ScenarioJob(driver.scenario(), driver.port_, driver.port_), driver_(driver) {}

void FiberDriver::Job::abort(int code) {
  driver_.call_checker().abort(driver_.port_.rank(), code, programs_call());
}

void FiberDriver::Job::fail(std::string_view message) {
  driver_.call_checker().fail(message, programs_call());
}

void FiberDriver::Job::warn(std::string_view message) {
  driver_.call_checker().warn(driver_.port_.rank(), message);
}

void FiberDriver::Job::warn_of(std::string_view message, std::span<const mpi::Culprit> calls) {
  driver_.call_checker().warn_of(message, calls);
}

void FiberDriver::Job::collective_fails(const mpi::Occasion& occasion) {
  driver_.call_checker().collective_fails(occasion);
}

void FiberDriver::Job::collective_starts(const mpi::CollectiveCall& call) {
  driver_.call_checker().collective_starts(driver_.port_.rank(), call);
}

void FiberDriver::Job::communicator_named(kernel::ContextId context, std::string_view name) {
  driver_.call_checker().communicator_named(context, name);
}

}  // namespace tutti::drivers
