#pragma once

#include <cstdint>

#include "base/gpu_manner.hpp"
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

// A GPU by its number in its node, or with a negative one that node's own memory.
struct GpuPlace {
  machine::HostId host = 0;
  int gpu = -1;
};

// One that GPUs make by themselves.
struct GpuTransfer {
  GpuPlace from;
  GpuPlace to;
  std::uint64_t bytes = 0;  // of payload
  GpuManner manner;
  bool is_stream = false;  // the body of a pipeline, whose last chunk will pay the latency
};

}  // namespace tutti::network
