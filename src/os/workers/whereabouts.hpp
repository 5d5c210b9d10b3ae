#pragma once

// A rank is at home on the main thread, where all of Tutti and the C library act for it. To compute
// beside other ranks it goes away to a worker, and comes home before it calls any of that.

#include <cstdint>

namespace tutti::os {

class RankMemory;
class RankState;
class Threading;

// A rank that may go away has thread-locals of its own, and this is one of them.
struct Whereabouts {
  // The gates use these two. The first is where the program's latest call has its return address.
  std::uint64_t* latest_call = nullptr;
  bool stops_at_gates = false;

  bool is_helper = false;  // these thread-locals are no rank's, but a helper's own
  bool is_away = false;
  bool has_been_interrupted = false;  // since it went away
  void* worker = nullptr;             // its context

  // The call that has reached the simulation; one whose return is diverted, and where that led.
  std::uint64_t* noted_call = nullptr;
  std::uint64_t* diverted = nullptr;
  std::uint64_t return_address = 0;

  // What it takes along. The last may be null.
  RankState* state = nullptr;
  RankMemory* memory = nullptr;
  Threading* threading = nullptr;
};

extern "C" [[gnu::tls_model("initial-exec")]] constinit thread_local Whereabouts tutti_whereabouts;

inline bool is_away() {
  return tutti_whereabouts.is_away;
}

// Returns in the rank's next turn, on the main thread. It does nothing at home.
void come_home();

}  // namespace tutti::os
