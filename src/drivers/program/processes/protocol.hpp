#pragma once

// What a rank's process and the coordinator say to each other. Each packet is a list of calls or of
// orders, and each of those is followed by its arguments.

#include <algorithm>
#include <array>
#include <ranges>

#include "api/mpi/job.hpp"
#include "kernel/vocabulary.hpp"
#include "os/processes/packet.hpp"

namespace tutti::drivers {

// A message of up to this size travels inside a packet. A larger one stays in its rank until it is
// matched, and then crosses on the bounce buffer.
inline constexpr std::uint64_t largest_enclosure = 64 << 10;

// A rank's first packet starts with the run's options, and this.
struct Birth {
  mpi::World world;
  int app = 0;
};

// A rank numbers its waits, of which each thread can be in one.
using Seat = std::int32_t;
inline constexpr Seat no_seat = -1;

enum class Call : std::uint8_t {
  // These have no answer, and stay in the packet until something else needs one.
  drop_memory,
  set_number,
  count_collective,
  count_threads,
  within_mpi,
  exit_call,
  warn,
  warn_of,
  start_collective,
  fail_collective,
  name_communicator,
  count_kernel,
  note_nccl_call,

  // These are answered at once.
  share_memory,
  get_number,
  count_ranks,
  spawn,

  wait,  // a seat, and a Wait
  rest,  // the turn is over, unless a wait in this packet is too; what its threads wait for

  // These end the run. The program's call follows their argument.
  abort,
  fail,
  refuse,

  enter,  // the first of PortServer::Calls; the others are numbered on from here
};

enum class Wait : std::uint8_t { sleep };  // likewise, the first of PortServer::Waits

enum class Order : std::uint8_t {
  write,    // a region, and its bytes
  outcome,  // of a request that is complete

  // Each of these ends its packet.
  load,    // a part of a region onto the bounce buffer
  unload,  // the same from the bounce buffer
  task,    // the time and a token; the rank then rests again
  answer,  // the time, the seat whose wait is over or no_seat, and any results
};

// Some of a region's bytes, counted in the order in which they are sent.
struct RegionPart {
  kernel::Region region;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// Member functions that another process can call. Both sides know one by its index in the list, and
// what travels follows from its signature.
template <auto... functions>
struct Functions {
  template <auto function>
  static consteval int index_of() {
    constexpr std::array is_it{std::is_same_v<Functions<function>, Functions<functions>>...};
    static_assert(std::ranges::count(is_it, true) == 1, "the function must be in the list, once");
    return static_cast<int>(std::ranges::find(is_it, true) - is_it.begin());
  }

  static void visit(int index, auto visitor) {
    ((index-- == 0 ? visitor(functions) : void()), ...);
  }
};

// What to put in a packet for a parameter or a result of type T. Any range travels as a list.
template <class T>
auto marshal(const auto& value) {
  if constexpr (std::ranges::range<T>)
    return std::span<const std::ranges::range_value_t<T>>(value);
  else
    return T{value};
}

template <class T>
auto unmarshal(os::Packet& packet) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    return packet.get_text();
  } else if constexpr (std::ranges::range<T>) {
    std::vector<std::ranges::range_value_t<T>> values;
    packet.get_list(values);
    return values;
  } else if constexpr (!std::is_void_v<T>) {
    return packet.get<T>();
  }
}

template <class Result, class Class, class... Parameters>
void put_arguments(os::Packet& packet, Result (Class::* /*function*/)(Parameters...),
                   const auto&... arguments) {
  packet.put(marshal<std::decay_t<Parameters>>(arguments)...);
}

template <class Result, class Class, class... Parameters>
Result result_of(Result (Class::*function)(Parameters...));

template <auto function>
using ResultOf = decltype(result_of(function));

}  // namespace tutti::drivers
