#include "drivers/program/processes/member.hpp"

#include <mutex>
#include <utility>

#include "api/abi/runtime.hpp"
#include "api/mpi/agreement/collective_call.hpp"
#include "api/mpi/error.hpp"
#include "base/code/backtrace.hpp"
#include "drivers/program/spinning.hpp"
#include "os/long_computation.hpp"
#include "os/world.hpp"

namespace tutti::drivers {

Member::Member(os::Line& line, scenario::Scenario scenario, os::Packet first)
    : line_(line),
      scenario_(std::move(scenario)),
      birth_(first.get<Birth>()),
      connection_(line, std::move(first), [this] { report_collectives(); }) {
  abi::set_current(&process_);
  line.tell_mpi_by(MpiLock::is_held);
  port_.take_bursts_from(recorded_bursts(scenario_));
  watch_computation();
  stand_in_.emplace(line_, connection_, mpi_lock_, meter_, port_, scenario_.measures_computation);
}

void Member::watch_computation() {
  os::interrupt_long_computation([this] {
    const int limit = scenario_.options.spin_limit;
    if (has_just_spun_for(limit) && line_.is_first_to_spin()) report_spinning(limit);
  });
}

// Like an MPI call, but it leaves no call site.
auto Member::outside_mpi(auto work) {
  const std::lock_guard lock(mpi_lock_);
  const bool outermost = process_.depth()++ == 0;
  if (outermost) {
    port_.stop_computing();
    port_.charge_computation(kernel::CallSite());
  }
  const sim::Time result = work();
  --process_.depth();
  if (outermost) port_.start_computing();
  return result;
}

// Threads read the clock while they hold locks of their own, so then it must not wait.
Member::Reading Member::read_clock() {
  if (MpiLock::is_held()) return {connection_.now()};
  if (!os::Threads::of_process().alone()) return {connection_.now() + meter_.lead()};
  return {outside_mpi([this] { return port_.read_clock(); }), true};
}

void Member::sleep(sim::Time duration) {
  if (Connection::is_in_use()) return;
  outside_mpi([&] {
    port_.sleep(duration);
    return duration;
  });
}

// Time has passed already if the command has run for long.
void Member::charge_command(double seconds, sim::Time start) {
  if (!scenario_.measures_computation || Connection::is_in_use()) return;
  outside_mpi([&] {
    const double slowdown =
        scenario_.protocol().slowdown(*scenario_.machine, scenario_.hosts[line_.rank()]);
    const double left = seconds - sim::to_seconds(now() - start) / slowdown;
    if (left > 0) port_.compute({left, kernel::Work::real_seconds});
    return start;
  });
}

void Member::say_goodbye(int status) {
  if (Connection::is_in_use()) return;
  const std::lock_guard lock(mpi_lock_);
  if (has_read_host_name) job_.note(trace::Influence::host_names);
  if (os::has_asked_for_cores) job_.note(trace::Influence::cores);
  if (!os::Threads::of_process().alone()) job_.note(trace::Influence::threads);
  if (status != 0 || reported_within_mpi_) {
    const kernel::Address place = port_.portable(programs_call());
    connection_.calls().put(Call::exit_call, place);
  }
  send_news();
}

void Member::send_news() {
  os::flush_standard_output();
  if (const int threads = os::Threads::of_process().most_at_once(); threads > 1)
    connection_.calls().put(Call::count_threads, threads);
  report_collectives();
  connection_.hand_over();
}

// The coordinator kills the process, and so never answers.
void Member::end_run(Call call, const auto& argument) {
  report_collectives();
  const kernel::Address place = port_.portable(programs_call());
  connection_.calls().put(call, argument, place);
  send_news();
}

void Member::report_collectives() {
  for (const exec::Usage& usage : job_.executor().usage()) {
    const observe::CollectiveUse use = report::describe(usage);
    connection_.calls().put(Call::count_collective);
    for (const std::string& text :
         {use.collective, use.algorithm, use.parameters, use.asked_for, use.note})
      connection_.calls().put_text(text);
    connection_.calls().put(use.calls, use.sizes.classes());
  }
  job_.executor().forget_usage();
}

// At once, since the process may end without another word.
void Member::report_stage() {
  const bool within_mpi = process_.stage() == mpi::Process::Stage::running;
  if (std::exchange(reported_within_mpi_, within_mpi) == within_mpi) return;
  connection_.calls().put(Call::within_mpi, within_mpi);
  send_news();
}

Member::Port::Port(Member& member)
    : RemotePort(member.connection_, member.mpi_lock_, member.meter_, member.line_.rank(),
                 {member.scenario_.protocol(), {member.scenario_.hosts}}),
      member_(member) {}

void Member::Port::leave() {
  member_.report_stage();
  RemotePort::leave();
}

Member::Job::Job(Member& member)
    : ScenarioJob(member.scenario_, member.birth_.world, member.port_, member.port_),
      member_(member) {}

std::shared_ptr<std::byte> Member::Job::share_memory(std::uint64_t key, std::uint64_t bytes,
                                                     int sharers) {
  Connection& connection = member_.connection_;
  connection.calls().put(Call::share_memory, key, bytes);
  connection.hand_over();
  const int descriptor = connection.results().get<int>();
  connection.calls().put(Call::drop_memory, key, sharers);
  return os::map_shared(member_.line_.path_of(descriptor));
}

std::int64_t Member::Job::shared_number(std::uint64_t key) {
  Connection& connection = member_.connection_;
  connection.calls().put(Call::get_number, key);
  connection.hand_over();
  return connection.results().get<std::int64_t>();
}

void Member::Job::set_shared_number(std::uint64_t key, std::int64_t value) {
  member_.connection_.calls().put(Call::set_number, key, value);
}

int Member::Job::ranks_so_far() {
  Connection& connection = member_.connection_;
  connection.calls().put(Call::count_ranks);
  connection.hand_over();
  return connection.results().get<int>();
}

kernel::Rank Member::Job::spawn(const mpi::World& world,
                                std::span<const mpi::Application> commands) {
  Connection& connection = member_.connection_;
  connection.calls().put(Call::spawn, world, commands.size());
  for (const mpi::Application& command : commands) {
    connection.calls().put(std::span(command.path), std::span(command.directory), command.ranks,
                           command.arguments.size());
    for (const std::string& argument : command.arguments)
      connection.calls().put_text(argument);
  }
  connection.hand_over();
  const auto first = connection.results().get<kernel::Rank>();
  const std::string refusal = connection.results().get_text();
  if (!refusal.empty()) mpi::fail(mpi::ErrorClass::spawn, "{}", refusal);
  return first;
}

void Member::Job::abort(int code) {
  member_.end_run(Call::abort, code);
}

void Member::Job::fail(std::string_view message) {
  member_.end_run(Call::fail, std::span(message));
}

void Member::Job::warn(std::string_view message) {
  member_.connection_.calls().put(Call::warn, std::span(message));
}

void Member::Job::warn_of(std::string_view message, std::span<const mpi::Culprit> calls) {
  member_.connection_.calls().put(Call::warn_of, std::span(message), calls);
}

kernel::Address Member::Job::portable(kernel::Address code) {
  return member_.port_.portable(code);
}

void Member::Job::collective_fails(const mpi::Occasion& occasion) {
  member_.connection_.calls().put(Call::fail_collective, occasion);
}

void Member::Job::collective_starts(const mpi::CollectiveCall& call) {
  member_.connection_.calls().put(Call::start_collective, call);
}

void Member::Job::communicator_named(kernel::ContextId context, std::string_view name) {
  member_.connection_.calls().put(Call::name_communicator, context, std::span(name));
}

sim::Time Member::Job::now() {
  return member_.connection_.time_of_turn();
}

void Member::Job::count_kernel(std::string_view name, cuda::KernelFate fate) {
  member_.connection_.calls().put(Call::count_kernel, std::span(name), fate);
}

void Member::Job::refuse(std::string_view reason) {
  member_.end_run(Call::refuse, std::span(reason));
}

void Member::Job::note_nccl_call(const nccl::CallNote& note, nccl::Stage stage) {
  member_.connection_.calls().put(Call::note_nccl_call, note, stage);
}

}  // namespace tutti::drivers
