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

// How GPUs make one transfer. Schedules say it, and the network prices it.
struct GpuManner {
  GpuProtocol protocol = GpuProtocol::copy;
  std::uint8_t channels = 0;  // the thread blocks that share the work; 0 for as many as it takes
  bool in_tree = false;       // those blocks reduce and broadcast at once, which costs bandwidth
};

}  // namespace tutti
