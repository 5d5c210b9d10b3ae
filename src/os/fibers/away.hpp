#pragma once

#include <cstdint>
#include <unordered_map>

#include "os/workers/workers.hpp"

namespace tutti::os {

class Fibers;

// Moves ranks' fibers between the main thread and the workers. See os/workers/whereabouts.hpp.
class Away {
 public:
  // Both are called in the rank, on the main thread.
  class Listener {
   public:
    virtual ~Listener() = default;

    // The diverted call has returned, and the listener may `go` now.
    virtual void sets_out() = 0;
    virtual void came_home() = 0;
  };

  Away(Fibers& fibers, int workers, int ranks) : fibers_(fibers), workers_(workers, ranks) {}

  Workers& workers() { return workers_; }
  void set_listener(Listener& listener) { listener_ = &listener; }
  Listener& listener() const { return *listener_; }

  // The rest is for the running rank.

  // The program's latest call has reached the simulation. The other two refer to that call.
  static void note_call();
  std::uint64_t depth_of_call() const;

  // Has the call return by way of the listener. False if the program could then return into code
  // that is not its own, as from a callback.
  bool divert_call();

  // The same question for a rank in a signal handler.
  bool may_go_from_signal() const;

  // Ends the rank's turn, and returns on the worker that calls `run`.
  void go();

  // On a worker: runs the rank until it wants to come home. Its next turn brings it there.
  void run(int rank);

  // From a rank that is away.
  void come_home();

 private:
  void* switch_thread(void* to) const;

  Fibers& fibers_;
  Workers workers_;
  Listener* listener_ = nullptr;
  std::unordered_map<std::uint64_t, bool> verdicts_;  // by a call's site and depth
};

}  // namespace tutti::os
