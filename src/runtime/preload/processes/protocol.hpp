#pragma once

// What a rank's process and the conductor say to each other. Each packet is a list of calls or of
// orders, and each of those is followed by its arguments.

#include <cstdint>

#include "kernel/vocabulary.hpp"

namespace tutti::runtime {

// A message of up to this size travels inside a packet. A larger one stays in its rank until it is
// matched, and then crosses on the ferry.
inline constexpr std::uint64_t largest_enclosure = 64 << 10;

// A rank numbers its waits, of which each thread can be in one.
using Seat = std::int32_t;
inline constexpr Seat no_seat = -1;

// Most are the port's functions. The rank names its requests itself, so that it need not ask.
enum class Call : std::uint8_t {
  // These have no answer, and stay in the packet until something else needs one.
  enter,
  begin_call,
  leave,
  send,
  receive,
  open,
  close,
  cancel,
  release,
  finish_complete,
  annotate,
  note_control,
  note_collective,
  charge,
  set_loop,
  drop_group,
  drop_memory,
  count_collective,
  within_mpi,
  exit_call,
  warn,
  warn_of,
  start_collective,
  fail_collective,
  name_communicator,

  // These are answered at once.
  peek,
  watch,
  new_context,
  share_group,
  group_size,
  read_group,
  share_memory,
  add_code_file,

  wait,  // a seat, and a Wait
  rest,  // the turn is over, unless a wait in this packet is too; what its threads wait for

  // These end the run. The program's call follows their argument.
  abort,
  fail,
};

enum class Wait : std::uint8_t {
  finish,
  wait_any,
  test,
  test_any,
  test_probe,
  probe,
  read_clock,
  sleep,
  compute,
};

enum class Order : std::uint8_t {
  write,    // a region, and its bytes
  outcome,  // of a request that is complete

  // Each of these ends its packet.
  load,    // a part of a region onto the ferry
  unload,  // the same from the ferry
  chore,   // a token; the rank then rests again
  answer,  // the time, the seat whose wait is over or no_seat, and any results
};

// Some of a region's bytes, counted in the order in which they are sent.
struct RegionPart {
  kernel::Region region;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

}  // namespace tutti::runtime
