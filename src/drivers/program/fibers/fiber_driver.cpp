#include "drivers/program/fibers/fiber_driver.hpp"

#include <unistd.h>

#include <numeric>
#include <utility>

#include "api/abi/runtime.hpp"
#include "base/code/backtrace.hpp"
#include "base/prefetch.hpp"
#include "drivers/program/spinning.hpp"
#include "drivers/program/worker_count.hpp"
#include "os/long_computation.hpp"

namespace tutti::drivers {
namespace {

constexpr sim::Time usual_line_transfer = 100 * sim::nanosecond;
constexpr sim::Time thread_wake_up = 5 * sim::microsecond;
constexpr sim::Time thread_creation = 15 * sim::microsecond;

}  // namespace

FiberDriver::FiberDriver(const os::Program& program, const scenario::Scenario& given)
    : ProgramDriver(given, memory_),
      fibers_(program,
              {scenario().ranks(), scenario().stack_size, options().tag_output,
               options().ranks_as == "fibers", options().debug_rank >= 0, workers_for(scenario()),
               options().workers > 1},
              *this),
      processes_(scenario().ranks()) {
  for (kernel::Rank rank = 0; rank < scenario().ranks(); ++rank)
    processes_[rank].emplace(job_, rank);
  if (fibers_.statics().leaves_caches_cold()) port_.spin_watch().expect_slow_switches();
  port_.take_bursts_from(recorded_bursts(scenario()));
  if (scenario().measures_computation) port_.measure_computation(scenario());
  start_workers();
}

void FiberDriver::start_workers() {
  if (const std::string_view obstacle = fibers_.obstacle_to_workers();
      !obstacle.empty() && options().workers > 1 && !options().quiet)
    write_error(fmt::format("tutti: note: there is only one worker, since {}\n", obstacle));
  if (fibers_.away() == nullptr) return;
  workers_ = fibers_.away()->workers().count();
  outings_.emplace(scenario(), kernel(), port_, fibers_);
  ranks_of_waiters_.resize(scenario().ranks());
  std::iota(ranks_of_waiters_.begin(), ranks_of_waiters_.end(), 0);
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
  kernel::Rank waiter = turn.rank;
  if (waiter >= scenario().ranks()) [[unlikely]] {
    turn.rank = ranks_of_waiters_[waiter - scenario().ranks()];
    if (outings_ && waiter == outings_->waiter_of(turn.rank)) {
      if (!outings_->await(turn.rank)) return;
      waiter = turn.rank;
    }
  }
  if (exit_tracker().has_ended(turn.rank)) return;  // it has left a progress task undone
  port_.begin_turn(turn, waiter);
  if (turn.token != kernel::program_token) {
    kernel::ProgressTask::prefetch_around(turn.token);
    kernel::ProgressTask& task = kernel::ProgressTask::from(turn.token);
    if (!task.runs_program_code()) {
      doing_task_ = true;
      task.resume();
      doing_task_ = false;
      return;
    }
    if (outings_ && outings_->put_off(turn)) return;
  }
  abi::set_current(&*processes_[turn.rank]);
  if (!threads_.empty()) [[unlikely]]
    resume_with_threads(turn.rank);
  else
    fibers_.resume(turn.rank);
  if (outings_) outings_->end_turn();
}

void FiberDriver::resume_with_threads(kernel::Rank rank) {
  use_threads(threads_[rank].get());
  fibers_.resume(rank);
  if (exit_tracker().has_ended(rank)) threads_[rank].reset();
}

void FiberDriver::use_threads(RankThreads* threads) {
  port_.set_threads(threads);
  os::Scheduler::set_running(threads);
}

int FiberDriver::cores() {
  job_.note(trace::Influence::cores);
  return shares().cores(port_.rank());
}

os::Threading& FiberDriver::start_threads() {
  const kernel::Rank rank = port_.rank();
  os::Threading::Setup setup{cores(), shares().default_team(rank), scenario().stack_size};
  if (scenario().measures_computation) {
    const auto& node = scenario().model.network.node;
    setup.line_transfer = node ? sim::from_seconds(node->latency.front()) : usual_line_transfer;
    setup.wake_up = thread_wake_up;
    setup.creation = thread_creation;
  }
  threads_.resize(scenario().ranks());
  const double slowdown =
      scenario().protocol().slowdown(*scenario().machine, scenario().hosts[rank]);
  const machine::Inside& inside = scenario().machine->inside(scenario().hosts[rank]);
  const int domains = std::max<int>(setup.cores * inside.numa_domains / inside.cores, 1);
  RankThreads::Owner& owner = *this;
  threads_[rank] = std::make_unique<RankThreads>(setup, slowdown, domains, owner, kernel(), port_,
                                                 fibers_, *processes_[rank]);
  use_threads(threads_[rank].get());
  return *threads_[rank];
}

kernel::Rank FiberDriver::new_waiter() {
  ranks_of_waiters_.push_back(port_.rank());
  return scenario().ranks() + static_cast<kernel::Rank>(ranks_of_waiters_.size()) - 1;
}

void FiberDriver::refuse(std::string_view reason) {
  conclude(report::refused(std::string(reason)));
}

void FiberDriver::stop_ranks() {
  fibers_.flush_output();
  for (kernel::Rank rank = 0; rank < std::ssize(threads_); ++rank) {
    if (threads_[rank]) shares().note_threads(rank, threads_[rank]->most_threads());
  }
}

std::vector<kernel::Rank> FiberDriver::blocked_ranks() const {
  std::vector<kernel::Rank> ranks;
  for (kernel::Rank rank = 0; rank < scenario().ranks(); ++rank) {
    const RankThreads* const threads = threads_.empty() ? nullptr : threads_[rank].get();
    const bool waits_in_itself = threads != nullptr && !threads->has_parked_threads();
    if (standing_by_.contains(rank) || (waits_in_itself && !exit_tracker().has_ended(rank)))
      ranks.push_back(rank);
  }
  return ranks;
}

// In two stages, since the first thing fetched says where the rest is.
void FiberDriver::prefetch_turns() {
  const kernel::Turn* far = kernel().upcoming_turn(4);
  if (far && far->token != kernel::program_token) kernel::ProgressTask::prefetch_around(far->token);

  const kernel::Turn& near = *kernel().upcoming_turn(1);
  if (near.rank >= scenario().ranks()) return;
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
  if (RankThreads* const threads = port_.threads()) threads->arrive_at_once();
  standing_by_.emplace(port_.rank(), port_.waiter());
  port_.stand_by();
  port_.leave();
}

void FiberDriver::rouse(int rank) {
  if (const auto entry = standing_by_.extract(rank)) port_.rouse(entry.mapped());
}

void FiberDriver::charge_command(double seconds, sim::Time /*start*/) {
  if (!scenario().measures_computation) return;
  port_.charge_computation();
  port_.compute({seconds, kernel::Work::real_seconds});
  port_.leave();
}

std::string FiberDriver::host_name() {
  return job_.host_name(port_.rank());
}

void FiberDriver::rank_ended(int rank, int status) {
  port_.forget_computation();
  if (const RankThreads* const threads = port_.threads()) {
    threads->finish();
    shares().note_threads(rank, threads->most_threads());
  }
  const bool within_mpi = processes_[rank]->stage() == mpi::Process::Stage::running;
  record_end(rank, status, within_mpi,
             exit_tracker().would_blame(status, within_mpi) ? programs_call() : 0);
}

void FiberDriver::crashed(int rank, const os::Crash& crash, bool stack_overflow) {
  if (const RankThreads* const threads = rank >= 0 ? port_.threads() : nullptr)
    stack_overflow |= crash.signal == SIGSEGV && threads->current().has_overflowed(crash.address);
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
    : ScenarioJob(driver.scenario(), {.size = driver.scenario().ranks()}, driver.port_,
                  driver.port_),
      driver_(driver) {}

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

sim::Time FiberDriver::Job::now() {
  return driver_.kernel().now();
}

void FiberDriver::Job::count_kernel(std::string_view name, cuda::KernelFate fate) {
  driver_.call_checker().kernels().count(name, fate);
}

void FiberDriver::Job::refuse(std::string_view reason) {
  driver_.refuse(reason);
}

void FiberDriver::Job::note_nccl_call(const nccl::CallNote& note, nccl::Stage stage) {
  driver_.call_checker().nccl_calls().note(driver_.port_.rank(), note, stage);
}

}  // namespace tutti::drivers
