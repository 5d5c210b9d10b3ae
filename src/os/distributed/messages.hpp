#pragma once

// What the coordinator and the agents of a distributed run say to each other. Each packet holds one
// of these, and then its arguments.

#include <cstdint>
#include <ctime>

#include "os/processes/children.hpp"
#include "os/processes/packet.hpp"

namespace tutti::os {

enum class Errand : std::uint8_t {
  begin,           // an Opening
  start,           // a Launch
  exchange,        // the rank, its packet, the bounce buffer, and the bytes wanted of that
  share_memory,    // the key and the bytes
  drop_memory,     // the key and the sharers
  let_output_end,  // it is answered with nothing
  stop,
};

enum class News : std::uint8_t {
  answer,    // the results of an errand; it comes after all else that the errand has led to
  printed,   // the rank, the stream and the text
  departed,  // a Departure
  knocked,   // the ranks
  stopped,   // its ranks are gone
  refused,   // the reason
  lost,      // from a relay: the worker's host, and what has become of it
};

struct Opening {
  int ranks = 0;  // of the run
  int share = 0;  // those that start on this worker
  int cores = 0;  // for their computation; 0 for all that it has
  timespec date{};
};

void put_launch(Packet& packet, const Launch& launch);
Launch get_launch(Packet& packet);

void put_departure(Packet& packet, const Departure& departure);
Departure get_departure(Packet& packet);

}  // namespace tutti::os
