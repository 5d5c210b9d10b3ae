#pragma once

#include <string>

namespace tutti::trace {

// Where a run's trace is, for whoever wants to play it again.
struct Recorded {
  std::string path;             // empty if there is none
  bool reacts_to_time = false;  // at another pace, the program might have made other calls
};

}  // namespace tutti::trace
