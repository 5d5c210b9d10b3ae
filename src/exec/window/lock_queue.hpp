#pragma once

#include <map>
#include <optional>

#include "base/time.hpp"

namespace tutti::exec {

// The lock on one rank's part of a window. It is granted in the order of the program's calls.
//
// MPI_Win_lock_all asks only when it first needs a target, but keeps the time of its call. So a
// rank waits only behind earlier calls, and the queues alone cannot bring about a deadlock.
class LockQueue {
 public:
  void ask(int origin, bool exclusive, sim::Time asked_at) {
    waiting_.emplace(asked_at, Wish{origin, exclusive});
  }

  void release() { --holders_; }

  // The next origin that gets the lock now, if any.
  std::optional<int> grant() {
    if (waiting_.empty()) return std::nullopt;
    const Wish first = waiting_.begin()->second;
    if (holders_ > 0 && (exclusive_ || first.exclusive)) return std::nullopt;
    waiting_.erase(waiting_.begin());
    exclusive_ = first.exclusive;
    ++holders_;
    return first.origin;
  }

 private:
  struct Wish {
    int origin;
    bool exclusive;
  };

  std::multimap<sim::Time, Wish> waiting_;
  int holders_ = 0;
  bool exclusive_ = false;
};

}  // namespace tutti::exec
