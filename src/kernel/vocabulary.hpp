#pragma once

// What ranks and the kernel say to each other. It is all plain data with no pointers, so that it
// can cross from one process to another.

#include <cstdint>

#include "base/gpu_manner.hpp"
#include "base/time.hpp"

namespace tutti::kernel {

using Rank = std::int32_t;        // a rank of the whole run, not of a communicator
using ContextId = std::uint32_t;  // messages match only within one context
using GroupId = std::uint32_t;
using Address = std::uint64_t;  // in the memory of one rank
using Token = std::uint64_t;    // means something only to the rank that gave it

inline constexpr Rank unknown_rank = -1;

enum class RequestId : std::uint32_t {};

inline constexpr std::int32_t any_source = -1;
inline constexpr std::int32_t any_tag = -1;

// Of a receive that stands ready for whatever may come. Its rank is not said to wait for it.
inline constexpr std::int32_t standing_tag = -2;

// Contexts come in pairs: a communicator's own messages, then those of its collectives.
inline constexpr ContextId world_context = 0;
inline constexpr ContextId self_context = 2;

constexpr ContextId collective_context(ContextId context) {
  return context | 1;
}

// The bytes of a message in a rank's memory: in one piece, or in equal runs at a fixed stride.
struct Region {
  Address address = 0;  // 0: the message costs its time but carries no data
  std::uint64_t bytes = 0;
  std::uint32_t run = 0;    // 0: in one piece
  std::int32_t stride = 0;  // from the start of one run to the start of the next
};

struct Envelope {
  ContextId context = 0;
  std::int32_t source = 0;  // the sender's rank in the communicator
  std::int32_t tag = 0;

  bool operator==(const Envelope&) const = default;
};

// A digest of the basic types in a message, for its receiver to check. 0 agrees with any.
using Signature = std::uint32_t;

enum class SendMode : std::uint8_t {
  standard,     // complete at once if it is small, otherwise when it has arrived
  buffered,     // complete at once
  synchronous,  // complete when it has arrived
};

// In place of the number that a GPU has in its node.
inline constexpr std::int8_t host_memory = -1;

// If either end of a message is a GPU, it goes by NVLink, PCIe and that GPU's NIC.
struct GpuEnds {
  std::int8_t from = host_memory;
  std::int8_t to = host_memory;

  bool any() const { return from != host_memory || to != host_memory; }
};

struct Send {
  Rank to = 0;
  Envelope envelope;
  Region data;
  std::uint64_t padding = 0;    // more bytes that travel and cost their time, but that nobody reads
  std::uint64_t footprint = 0;  // all the buffers of the collective that it belongs to, if any
  Signature signature = 0;
  SendMode mode = SendMode::standard;
  bool blocking = false;   // its call waits for it at once, which may have another price
  bool control = false;    // MPI's own housekeeping, which the run's totals leave out
  bool instant = false;    // it takes no time once it is matched, like a copy within one rank
  bool fleeting = false;   // the data are gone once it is posted
  bool steady = false;     // they are sure to stay as they are until it is released
  bool stored = false;     // to the rank itself: it takes as long as a file access of its size
  bool leads = false;      // the receives that follow it really are posted after it
  bool offloaded = false;  // the network card's work: it neither occupies its rank nor waits for it

  // The rest is only for GPUs.
  GpuEnds gpus;
  GpuManner manner;
  bool alone = false;          // it meets no receive and carries no data, but takes their time
  std::uint64_t streamed = 0;  // bytes that have been timed already, by one that was alone
  sim::Time pause = 0;         // one that is alone and empty takes this long
};

struct Receive {
  Envelope envelope;  // may hold any_source and any_tag
  Region data;
  Rank from = unknown_rank;  // the source as a rank of the run, to explain a deadlock
  bool offloaded = false;    // as for a send
};

// How a request ended. For a send, only `cancelled` has a meaning.
struct Outcome {
  std::int32_t source = 0;
  std::int32_t tag = 0;
  std::uint64_t bytes = 0;  // as sent: more than the receive's room if it was truncated
  bool cancelled = false;
  Signature signature = 0;  // as sent
};

// Computation on a rank's host.
struct Work {
  enum Unit : std::uint8_t {
    measured,      // seconds that the program has just spent on this machine
    real_seconds,  // the same, but the program says so itself
    host_seconds,  // on a free core of the host
    flops,
  };

  double amount = 0;  // the part that depends on the core
  Unit unit = measured;

  // The part that depends on memory: how long this machine's core waits for it, and the traffic.
  double memory_seconds = 0;
  double memory_bytes = 0;
};

// What a rank is known to do between its queries, which are polls and readings of the clock.
enum class Loop : std::uint8_t {
  working,
  idle,      // next to nothing, many times in a row
  spinning,  // nothing at all: only news or the time can end this
};

// Bytes that the library has handled within a rank.
struct Handling {
  std::uint64_t copied = 0;
  std::uint64_t packed = 0;
  std::uint64_t reduced = 0;
  std::uint64_t allocated = 0;  // as one temporary buffer
  std::uint64_t blocks = 0;     // that it has had to find one by one
  std::uint64_t footprint = 0;  // as for a send
  bool starts_collective = false;
};

// Where a program called MPI.
struct CallSite {
  std::uint32_t function = 0;  // its row in the table of MPI functions
  Address return_address = 0;
};

}  // namespace tutti::kernel
