// Locks, flushes and MPI_Win_sync. A program may spin on any of them, so each reads the clock,
// which costs a little time and lets the other ranks run.

#include <algorithm>
#include <vector>

#include "api/mpi/announcer.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/window/epochs.hpp"

namespace tutti::mpi {
namespace {

// For about a millisecond. A sleeping rank may serve no access, so it wakes now and then.
void linger(kernel::Port& port) {
  constexpr int naps = 16;
  for (int nap = 0; nap < naps; ++nap) {
    port.sleep(64 * sim::microsecond);
    port.read_clock();
  }
}

}  // namespace

void Epochs::ask_for_lock(LockType type, int target, sim::Time asked_at) {
  const Command::Kind kind =
      type == LockType::exclusive ? Command::Kind::lock_exclusive : Command::Kind::lock_shared;
  locks_[target] = true;
  origin_.issue({.target = target, .command = {{.kind = kind, .asked_at = asked_at}}});
}

sim::Time Epochs::date_locks() {
  const sim::Time now = channel_.port().read_clock();
  if (trace::Announcer* const announcer = announcer_of(comm_))
    announcer->date_locks(comm_.context());
  return now;
}

void Epochs::give_up_lock(int target) {
  const bool asked = locks_.extract(target).mapped();
  if (asked) origin_.issue({.target = target, .command = {{Command::Kind::unlock}}});
}

// MPI may put an access off until the call that completes it. A strict run lets that call linger,
// so that accesses which nothing puts in order meet at their target.
void Epochs::announce_completion(int target, Command::Kind kind) {
  const std::set<int>& owed = kind == Command::Kind::completion ? accessed_ : fetched_from_;
  std::vector<int> targets;
  if (target == Origin::all_targets) targets.assign(owed.begin(), owed.end());
  if (owed.contains(target)) targets.push_back(target);
  if (targets.empty()) return;

  linger(channel_.port());
  for (const int each : targets) {
    fetched_from_.erase(each);
    if (kind == Command::Kind::completion) accessed_.erase(each);
    origin_.issue({.target = each, .command = {{kind}}});
  }
  origin_.wait_for_replies(target);
}

// It lingers too, for the accesses that could have met the rank's stores.
void Epochs::before_unlocking_own_part() {
  Races* const races = target_.races();
  if (!races) return;
  races->excuse_call();
  races->check_own_lock();
  linger(channel_.port());
  races->unlock_own_part();
}

void Epochs::lock(LockType type, int target, Assertions assertions) {
  if (target == proc_null) return;
  excuse_call();
  const sim::Time now = date_locks();
  if (access_ != Epoch::locked) require_no_access();
  if (!locks_.emplace(target, false).second) {
    fail(ErrorClass::rma_sync, "rank {} is locked already: call MPI_Win_unlock first", target);
  }
  warn_if_unfenced();
  access_ = Epoch::locked;
  if (!assertions.no_check) {
    ask_for_lock(type, target, now);
    origin_.wait_for_replies(target);
  }
  if (Races* races = target_.races(); races && target == comm_.rank()) races->lock_own_part(type);
}

void Epochs::unlock(int target) {
  if (target == proc_null) return;
  if (target == comm_.rank()) before_unlocking_own_part();
  channel_.port().read_clock();
  if (access_ != Epoch::locked || !locks_.contains(target)) {
    fail(ErrorClass::rma_sync, "rank {} was not locked with MPI_Win_lock", target);
  }
  announce_completion(target, Command::Kind::completion);
  give_up_lock(target);
  if (locks_.empty()) access_ = Epoch::none;
  origin_.complete(target);
  target_.report_refusal();
}

// Only the memory that the program can reach with loads and stores is locked now. The rest is when
// it is first accessed, so that the cost does not grow with the number of ranks.
void Epochs::lock_all(Assertions assertions) {
  excuse_call();
  const sim::Time now = date_locks();
  require_no_access();
  warn_if_unfenced();
  access_ = Epoch::locked_all;
  locked_all_at_.reset();
  if (!assertions.no_check) {
    locked_all_at_ = now;
    admit(comm_.rank());
    for (int target = 0; flavor_ == Flavor::shared && target < comm_.size(); ++target) {
      admit(target);
    }
    origin_.wait_for_replies(Origin::all_targets);
  }
  if (Races* races = target_.races()) races->lock_own_part(LockType::shared);
}

void Epochs::unlock_all() {
  before_unlocking_own_part();
  channel_.port().read_clock();
  if (access_ != Epoch::locked_all) {
    fail(ErrorClass::rma_sync, "the window was not locked with MPI_Win_lock_all");
  }
  announce_completion(Origin::all_targets, Command::Kind::completion);
  while (!locks_.empty()) {
    give_up_lock(locks_.begin()->first);
  }
  access_ = Epoch::none;
  origin_.complete(Origin::all_targets);
  target_.report_refusal();
}

void Epochs::require_lock() const {
  if (access_ == Epoch::locked || access_ == Epoch::locked_all) return;
  fail(ErrorClass::rma_sync, "nothing is locked: call MPI_Win_lock or MPI_Win_lock_all first");
}

void Epochs::flush(int target) {
  if (target == proc_null) return;
  require_lock();
  channel_.port().read_clock();
  announce_completion(target, Command::Kind::completion);
  origin_.complete(target);
  target_.report_refusal();
}

void Epochs::flush_local(int target) {
  if (target == proc_null) return;
  require_lock();
  channel_.port().read_clock();
  announce_completion(target, Command::Kind::local_completion);
  origin_.complete_locally(target);
  target_.report_refusal();
}

// There is one copy of the memory, so this only lets time pass. A rank that spins on it takes
// longer steps as it goes on, so that a long wait needs few events.
void Epochs::sync() {
  constexpr sim::Time longest_gap_in_a_spin = 50 * sim::nanosecond;
  constexpr sim::Time longest_step = sim::microsecond;
  constexpr int steps_in_time_spun = 16;

  const sim::Time now = channel_.port().read_clock();
  if (now - last_sync_end_ > longest_gap_in_a_spin) {
    spin_start_ = last_sync_end_ = now;
    return;
  }
  const sim::Time step =
      std::clamp((now - spin_start_) / steps_in_time_spun, sim::nanosecond, longest_step);
  last_sync_end_ = now + step;
  channel_.port().sleep(step);
}

}  // namespace tutti::mpi
