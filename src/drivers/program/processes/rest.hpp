#pragma once

#include <cstdint>

#include "base/time.hpp"

namespace tutti::drivers {

// What may bring back those threads of a resting rank that are outside MPI.
enum class Outside : std::uint8_t {
  nothing,  // it has no such threads
  itself,   // they compute, or wait for its other threads
  ranks,    // they wait in memory that it shares
  world,    // they wait for a file, a child or the like, which a rank may or may not be behind
};

// How a rank ends its turn.
struct Rest {
  Outside outside = Outside::nothing;
  bool has_stirred = false;         // one of those threads has run since the last rest
  sim::Time deadline = sim::never;  // the first at which one of them stops waiting
};

}  // namespace tutti::drivers
