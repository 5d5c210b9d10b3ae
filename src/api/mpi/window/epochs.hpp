#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/modes.hpp"
#include "api/mpi/window/origin.hpp"
#include "api/mpi/window/target.hpp"

namespace tutti::mpi {

// MPI's synchronisation calls on one rank's window, and the rules of their order. A target may be
// proc_null.
class Epochs {
 public:
  Epochs(Communicator& comm, Flavor flavor, Origin& origin, Target& target)
      : comm_(comm),
        channel_(channel_of_window(comm)),
        flavor_(flavor),
        origin_(origin),
        target_(target) {}

  // Before each access. Fails unless an epoch is open to the target.
  void admit(int target);

  // In a strict run, for an access that has been admitted: adds what its target must know.
  void note_access(int target, Command& command);

  // Fails if any epoch but a fence's is open.
  void require_none() const;

  // As the window is closed: warns if any epoch is still open.
  void warn_if_open();

  void fence(Assertions assertions);

  void post(const Group& origins, Assertions assertions);
  void start(const Group& targets, Assertions assertions);
  void complete();
  void wait();
  bool test();

  void lock(LockType type, int target, Assertions assertions);
  void unlock(int target);
  void lock_all(Assertions assertions);
  void unlock_all();

  // These also take Origin::all_targets.
  void flush(int target);
  void flush_local(int target);

  void sync();

 private:
  enum class Epoch : std::uint8_t { none, fenced, started, locked, locked_all };

  void require_no_access() const;
  void warn_if_unfenced();
  void require_lock() const;
  void excuse_call();
  void announce_completion(int target, Command::Kind kind);
  void before_unlocking_own_part();
  std::vector<int> ranks_of(const Group& group) const;
  void ask_for_lock(LockType type, int target, sim::Time asked_at);
  sim::Time date_locks();
  void give_up_lock(int target);

  Communicator& comm_;
  WindowChannel channel_;
  Flavor flavor_;
  Origin& origin_;
  Target& target_;

  Epoch access_ = Epoch::none;
  std::vector<int> started_;                               // in order
  std::optional<std::vector<kernel::RequestId>> exposed_;  // a receive for each origin
  std::map<int, bool> locks_;                              // by target: whether it was asked
  std::optional<sim::Time> locked_all_at_;                 // unless with MPI_MODE_NOCHECK

  std::uint64_t fences_ = 0;
  bool has_unfenced_access_ = false;

  // In a strict run: the targets that have yet to hear of a completion.
  std::set<int> accessed_;
  std::set<int> fetched_from_;

  sim::Time spin_start_ = 0;
  sim::Time last_sync_end_ = -sim::second;
};

}  // namespace tutti::mpi
