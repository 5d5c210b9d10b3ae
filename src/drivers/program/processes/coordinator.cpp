#include "drivers/program/processes/coordinator.hpp"

#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "base/input_error.hpp"
#include "drivers/program/bad_buffer.hpp"
#include "drivers/program/processes/start.hpp"
#include "drivers/program/worker_count.hpp"
#include "observe/diagnosis/standstill_text.hpp"
#include "os/program.hpp"
#include "os/stopwatch.hpp"
#include "scenario/option_table.hpp"

namespace tutti::drivers {
namespace {

// Before a deadlock is declared, threads that wait for the real world get this long.
constexpr double grace_seconds = 2;

auto identity_of(const observe::CollectiveUse& use) {
  return std::tie(use.collective, use.algorithm, use.parameters, use.asked_for, use.note);
}

}  // namespace

Coordinator::Coordinator(const scenario::Scenario& given, char** command)
    : ProgramDriver(given, memory_),
      command_(command),
      encoded_options_(encode(given.options)),
      orders_(given.ranks()),
      output_(options().tag_output),
      processes_(make_processes(given, *this)),
      players_(scenario().ranks()) {
  scenario().new_chooser();  // refuses now what each rank would
}

void Coordinator::take_turns() {
  launcher_.start_first_world(command_);
  engine().run(*this);
  if (exit_tracker().all_ended()) processes_->let_output_end();
}

void Coordinator::take_turn(kernel::Turn turn) {
  blocked_.note_activity();
  idle_since_.reset();
  const kernel::Rank rank = server_.rank_of(turn);
  players_[rank].has_had_turn = true;
  if (exit_tracker().has_ended(rank)) return;
  if (!std::exchange(players_[rank].has_run, true))
    orders_[rank].put(std::span(encoded_options_), launcher_.birth_of(rank));
  if (server_.take_turn(turn)) serve(rank);
  admit_knocking(0);
}

bool Coordinator::look_outside() {
  return look_at_blocked() || (may_be_rescued() && admit_knocking(grace_seconds));
}

// False if the run is over, as far as they are concerned.
bool Coordinator::look_at_blocked() {
  if (blocked_.empty() || exit_tracker().all_ended() || exit_tracker().doomed()) return false;
  if (kernel().now() >= engine().limit()) {
    if (kernel().has_events()) return false;
    conclude(
        {observe::Ending::time_limit, report::status::time_limit, "stopped at the time limit"});
  }

  const double lead = blocked_.lead_over_real_time(kernel().now());
  const std::vector<kernel::Rank> knocking = processes_->knocking(lead);
  const std::vector<kernel::Rank> asked = blocked_.begin_look(kernel().now());
  for (const auto& ranks : {knocking, asked})
    std::ranges::for_each(ranks, [this](kernel::Rank rank) { admit(rank); });
  if (blocked_.has_activity() || kernel().has_events()) return true;
  return wait_for_blocked();
}

// Nothing else is to come.
bool Coordinator::wait_for_blocked() {
  if (blocked_.first_deadline() == sim::never && !blocked_.await_world()) return false;
  kernel().idle_until(std::min(blocked_.next_look(kernel().now()), engine().limit()));
  remark_on_long_wait();
  return true;
}

// Nobody can tell whether this is a deadlock.
void Coordinator::remark_on_long_wait() {
  if (!idle_since_) idle_since_ = os::real_seconds();
  const int seconds = options().spin_limit;
  if (seconds == 0 || os::real_seconds() - *idle_since_ < seconds) return;
  if (blocked_.empty() || std::exchange(has_remarked_, true)) return;
  const observe::Standstill standstill(kernel(), exit_tracker().ended(), 0);
  write_error(fmt::format(
      "tutti: note: for {} s no rank has gone on in MPI. This is a deadlock, unless a thread of {} "
      "that waits for a file, a child or a deadline ends it. See --spin-limit{}\n",
      seconds, observe::show_ranks(blocked_.ranks()), to_text(standstill, glossary())));
}

void Coordinator::admit(kernel::Rank rank) {
  note_departures();
  if (exit_tracker().has_ended(rank)) return;
  server_.admit(rank);
  serve(rank);
}

bool Coordinator::may_be_rescued() {
  return !kernel().has_events() && !exit_tracker().doomed() &&
         std::ranges::any_of(players_, &Player::may_knock);
}

bool Coordinator::admit_knocking(double real_seconds) {
  const std::vector<kernel::Rank> ranks = processes_->knocking(real_seconds);
  note_departures();
  for (const kernel::Rank rank : ranks)
    admit(rank);
  return !ranks.empty();
}

// Until the rank rests or ends.
void Coordinator::serve(kernel::Rank rank) {
  served_ = rank;
  while (processes_->exchange(rank, orders_[rank], calls_, {})) {
    const std::uint64_t answers = server_.answers();
    Call call = Call::enter;
    while (!calls_.at_end()) {
      call = calls_.get<Call>();
      if (call != Call::rest) blocked_.note_activity();
      perform(rank, call);
    }
    if (server_.answers() > answers) continue;
    if (call == Call::rest) break;
    server_.answer();
  }
  served_.reset();
  note_departures();
}

void Coordinator::perform(kernel::Rank rank, Call call) {
  switch (call) {
    case Call::rest: {
      const auto rest = calls_.get<Rest>();
      players_[rank].may_knock = rest.outside != Outside::nothing;
      return blocked_.note_rest(rank, rest, kernel().now());
    }
    case Call::within_mpi:
      players_[rank].within_mpi = calls_.get<bool>();
      return;
    case Call::count_collective:
      return count_collective();
    case Call::count_threads:
      return shares().note_threads(rank, calls_.get<int>());
    case Call::share_memory: {
      const auto key = calls_.get<std::uint64_t>();
      return server_.answer(processes_->share_memory(rank, key, calls_.get<std::uint64_t>()));
    }
    case Call::get_number:
      return server_.answer(numbers_.get(calls_.get<std::uint64_t>()));
    case Call::set_number: {
      const auto key = calls_.get<std::uint64_t>();
      return numbers_.set(key, calls_.get<std::int64_t>());
    }
    case Call::count_ranks:
      return server_.answer(launcher_.ranks_so_far());
    case Call::spawn:
      return spawn();
    case Call::drop_memory: {
      const auto key = calls_.get<std::uint64_t>();
      return processes_->drop_memory(rank, key, calls_.get<int>());
    }
    case Call::exit_call:
      players_[rank].exit_call = calls_.get<kernel::Address>();
      return;
    case Call::start_collective:
      return call_checker().collective_starts(rank, calls_.get<mpi::CollectiveCall>());
    case Call::name_communicator: {
      const auto context = calls_.get<kernel::ContextId>();
      return call_checker().communicator_named(context, calls_.get_text());
    }
    case Call::count_kernel: {
      const std::string name = calls_.get_text();
      return call_checker().kernels().count(name, calls_.get<cuda::KernelFate>());
    }
    case Call::note_nccl_call: {
      const auto note = calls_.get<nccl::CallNote>();
      return call_checker().nccl_calls().note(rank, note, calls_.get<nccl::Stage>());
    }
    case Call::refuse:
      conclude(report::refused(calls_.get_text()));
    case Call::warn:
      return call_checker().warn(rank, calls_.get_text());
    case Call::warn_of: {
      const std::string message = calls_.get_text();
      std::vector<mpi::Culprit> culprits;
      calls_.get_list(culprits);
      return call_checker().warn_of(message, culprits);
    }
    case Call::fail_collective:
      return call_checker().collective_fails(calls_.get<mpi::Occasion>());
    case Call::abort: {
      const int code = calls_.get<int>();
      return call_checker().abort(rank, code, calls_.get<kernel::Address>());
    }
    case Call::fail: {
      const std::string message = calls_.get_text();
      return call_checker().fail(message, calls_.get<kernel::Address>());
    }
    default:
      return server_.perform(call);
  }
}

void Coordinator::count_collective() {
  const observe::CollectiveUse use{calls_.get_text(), calls_.get_text(), calls_.get_text(),
                                   calls_.get_text(), calls_.get_text()};
  const auto found = std::ranges::find(collectives_, identity_of(use), identity_of);
  auto& known = found == collectives_.end() ? collectives_.emplace_back(use) : *found;
  known.calls += calls_.get<std::uint64_t>();
  for (auto classes = calls_.get<std::size_t>(); classes > 0; --classes)
    known.sizes.add(calls_.get<SimilarCalls>());
}

void Coordinator::spawn() {
  const auto world = calls_.get<mpi::World>();
  std::vector<mpi::Application> commands(calls_.get<std::size_t>());
  for (mpi::Application& command : commands) {
    command.path = calls_.get_text();
    command.directory = calls_.get_text();
    command.ranks = calls_.get<int>();
    command.arguments.resize(calls_.get<std::size_t>());
    std::ranges::generate(command.arguments, [this] { return calls_.get_text(); });
  }
  try {
    const kernel::Rank first = launcher_.spawn(world, commands, exit_tracker().ended());
    for (kernel::Rank rank = first; rank < first + world.size; ++rank) {
      record_start(rank);
      if (players_[rank].has_had_turn) server_.rouse(rank);
    }
    server_.answer(first, std::span<const char>());
  } catch (const InputError& error) {
    server_.answer(kernel::unknown_rank, std::span<const char>(std::string_view(error.what())));
  }
}

// An orderly end counts only in the rank's turn, so that it does not depend on real time.
void Coordinator::departed(const os::Departure& departure) {
  const os::LastWords& words = departure.last_words;
  if (words.start_error != 0) {
    conclude(
        report::refused(fmt::format("cannot run '{}': {}", launcher_.program_of(departure.rank),
                                    os::why_not_started(words.start_error))));
  }
  if (departure.signal != 0) {
    stop_ranks();
    const int status = report_crash_of(departure.rank, departure.signal, words.stack_overflowed);
    const bool in_mpi = words.faulted_in_mpi && !words.stack_overflowed;
    if (in_mpi && words.bytes_in_copy > 0) {
      report_bad_buffer({departure.rank, words.was_writing, words.bytes_in_copy}, kernel(),
                        glossary());
      _exit(status);
    }
    if (in_mpi) report_bad_access_in_mpi();
    write_error(departure.backtrace);
    _exit(status);
  }
  departures_.push_back(departure);
}

void Coordinator::note_departures() {
  std::erase_if(departures_, [this](const os::Departure& each) {
    if (!players_[each.rank].has_run) return false;
    const Player& player = players_[each.rank];
    record_end(each.rank, each.status, player.within_mpi, player.exit_call);
    players_[each.rank] = {};
    blocked_.forget(each.rank);
    blocked_.note_activity();
    return true;
  });
}

void Coordinator::still_waiting() {
  if (served_ == 0) output_.show_prompt();
  attend_to_real_world();
}

void Coordinator::stop_ranks() {
  processes_->stop();
  output_.finish();
}

int Coordinator::workers() const {
  return options().distributed ? options().job_size : workers_for(scenario());
}

}  // namespace tutti::drivers
