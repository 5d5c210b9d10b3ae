#include "drivers/program/fibers/rank_threads.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "api/cuda/host.hpp"
#include "base/code/copies.hpp"

namespace tutti::drivers {

RankThreads::RankThreads(const Setup& setup, double slowdown, int domains, Owner& owner,
                         kernel::Kernel& kernel, FiberPort& port, os::Fibers& fibers,
                         mpi::Process& process)
    : Scheduler(setup, kernel.clock_of(process.rank()), port.measures()),
      slowdown_(slowdown),
      domains_(domains),
      owner_(owner),
      kernel_(kernel),
      port_(port),
      fibers_(fibers),
      process_(process),
      seats_{{process.rank()}} {
  if (process.depth() > 0) begin_call(nullptr, false);  // in a callback
}

// Nothing is charged before MPI_Init or the first call of CUDA, where libraries start their
// threads.
void RankThreads::start_meter() {
  if (process_.is_open() || cuda::is_used_by(process_)) port_.start_meter();
}

sim::Time RankThreads::stop_meter(const void* site, double seconds_spun) {
  port_.spin_watch().program_stops();
  kernel::Work burst = port_.stop_meter(original_address(os::address_of(site)));
  burst.amount = std::max(burst.amount - seconds_spun, 0.0);
  work_.amount += burst.amount;
  work_.memory_seconds += burst.memory_seconds;
  work_.memory_bytes += burst.memory_bytes;
  return sim::from_seconds(burst.amount * slowdown_ + burst.memory_seconds);
}

void RankThreads::arrive(kernel::CallSite site) {
  if (is_calling()) return;
  begin_call(reinterpret_cast<const void*>(site.return_address), true);
  take_seat();
  charge_lead(site);
  const kernel::Rank waiter = port_.waiter();
  for (const kernel::Token token : std::exchange(put_off_, {})) {
    act_for({process_.rank(), token}, waiter);
    kernel::ProgressTask::from(token).resume();
  }
  act_for({process_.rank()}, waiter);
}

void RankThreads::arrive_at_once() {
  begin_call(nullptr, false);
  take_seat();
}

void RankThreads::depart() {
  if (!is_calling()) return;
  if (Seat* const seat = seat_of(port_.waiter())) seat->is_taken = false;
  end_call();
}

// The kernel takes a rank whose own waiter computes or sleeps to be outside MPI.
void RankThreads::take_seat() {
  auto seat = seats_.begin();
  if (!is_only_caller())
    seat = std::find_if(seat + 1, seats_.end(), [](const Seat& each) { return !each.is_taken; });
  if (seat == seats_.end()) seat = seats_.insert(seat, {owner_.new_waiter()});
  seat->is_taken = true;
  act_for({process_.rank()}, seat->waiter);
}

RankThreads::Seat* RankThreads::seat_of(kernel::Rank waiter) {
  const auto found = std::ranges::find(seats_, waiter, &Seat::waiter);
  return found == seats_.end() ? nullptr : &*found;
}

// The lead is the time along the threads' critical path. It waits for memory as much as their work
// does on the whole, and carries the traffic of all that can have been done within it. The
// rank's own memory domain stands for each of those that its threads use.
void RankThreads::charge_lead(kernel::CallSite site) {
  const sim::Time ahead = std::max<sim::Time>(lead(), 0);
  const bool is_short = ahead == 0 || ahead < port_.shortest_burst();
  if (is_short && !(port_.measures() && is_only_caller())) return;
  drop_lead();
  const kernel::Work all = std::exchange(work_, {});
  const double total = all.amount * slowdown_ + all.memory_seconds;
  kernel::Work work{sim::to_seconds(ahead) / slowdown_};
  if (total > 0) {
    const double part = sim::to_seconds(ahead) / total;
    work.amount = all.amount * part;
    work.memory_seconds = all.memory_seconds * part;
    work.memory_bytes =
        all.memory_bytes * std::min(1.0, part * setup().cores) / std::min(busy_cores(), domains_);
  }
  if (port_.measures())
    port_.charge_burst(work, site);
  else
    port_.compute(work);  // only the cost of spins
}

void RankThreads::act_for(kernel::Turn turn, kernel::Rank waiter) {
  if (port_.waiter() != waiter || port_.turn().token != turn.token) port_.begin_turn(turn, waiter);
}

void RankThreads::suspend() {
  seat_of(port_.waiter())->parked = &current();
  park();
}

// A thread takes the state of its call along.
void RankThreads::give_way() {
  const std::uint16_t depth = std::exchange(process_.depth(), 0);
  if (depth == 0 && !is_calling() && !is_parked()) return Scheduler::give_way();
  const kernel::CallSite site = kernel_.last_call(process_.rank());
  const kernel::Rank waiter = port_.waiter();
  const kernel::Turn turn = port_.turn();
  Scheduler::give_way();
  process_.depth() = depth;
  if (most_threads() > 1) port_.LocalPort::enter(site);
  act_for(is_parked() ? port_.turn() : turn, waiter);
}

os::Scheduler::Thread* RankThreads::await_turn(sim::Time due) {
  if (due != sim::never && (alarms_.empty() || due < alarms_.top())) {
    if (alarm_waiter_ == kernel::unknown_rank) alarm_waiter_ = owner_.new_waiter();
    port_.set_alarm(alarm_waiter_, due);
    alarms_.push(due);
  }
  fibers_.yield();

  if (const kernel::Token token = port_.turn().token; token != kernel::program_token) {
    for (Seat& seat : seats_) {
      if (seat.parked != nullptr) return std::exchange(seat.parked, nullptr);
    }
    put_off_.push_back(token);
    return nullptr;
  }
  if (port_.waiter() != alarm_waiter_)
    return std::exchange(seat_of(port_.waiter())->parked, nullptr);
  alarms_.pop();
  return nullptr;
}

void RankThreads::fail(std::string_view reason) {
  owner_.refuse(reason);
  std::abort();
}

}  // namespace tutti::drivers
