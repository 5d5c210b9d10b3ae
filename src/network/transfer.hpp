#pragma once

#include <cstdint>

#include "base/time.hpp"
#include "machine/inside.hpp"

namespace tutti::network {

struct Transfer {
  machine::Place from;
  machine::Place to;
  std::uint64_t bytes = 0;  // of payload
  sim::Time departure = 0;  // from which the latency counts
  double slowdown = 1;      // of both the latency and the bytes
  double uncached = 1;      // the part of the bytes that no cache holds
  bool eager = false;       // the ranks pay for their own copies of it, and it takes one NIC
};

}  // namespace tutti::network
