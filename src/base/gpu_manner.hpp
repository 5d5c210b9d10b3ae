#pragma once

#include <cstdint>

namespace tutti {

// What moves data between GPUs. The first three are NCCL's protocols.
enum class GpuProtocol : std::uint8_t {
  simple,
  ll128,
  ll,
  nvls,    // the NVLink switch, which reduces and multicasts
  copy,    // a copy engine, or a NIC by itself
  launch,  // the start of a collective's kernel, with what it copies within its GPU
};

// What the thread blocks of a transfer are part of.
enum class GpuDuty : std::uint8_t {
  plain,
  tree,            // of more than two nodes, in which they reduce and broadcast at once
  point_to_point,  // a send and a receive, which have yet to find each other
};

// How GPUs make one transfer. Schedules say it, and the network prices it.
struct GpuManner {
  GpuProtocol protocol = GpuProtocol::copy;
  std::uint8_t channels = 0;  // the thread blocks that share the work; 0 for as many as it takes
  GpuDuty duty = GpuDuty::plain;
};

}  // namespace tutti
