#pragma once

// The second half of a synthesis: when each chunk goes.

#include "tools/synthesize/trees.hpp"

namespace tutti::tools::synthesis {

// One chunk on one edge. A stop is a chunk at a rank: transfers leave it once all have arrived.
struct Transfer {
  EdgeId edge;
  std::uint32_t from_stop;
  std::uint32_t to_stop;
  float urgency = 0;
  int start = 0;  // rounds
  int end = 0;
};

struct Stop {
  coll::Buffer source;  // what the rank has to give or to add, if anything
  coll::Buffer target;  // where it belongs at this rank, if anywhere
  coll::Count place;    // of the chunk in its block
};

struct Transport {
  std::vector<Stop> stops;
  std::vector<Transfer> transfers;  // each after those that lead to its first stop
  double chunk_bytes = 0;
};

struct Rhythm {
  double round_seconds;

  // The rounds that a rank goes on before it waits for a message. With 0, neighbours keep in step,
  // and no handshake waits behind data. With more, the next handshake overlaps the data.
  int lag;
};

// The seconds of the busiest resource.
double busiest_time(const Overlay& overlay, const Transport& transport);

// For each transfer, the seconds that it and the longest chain after it take.
std::vector<float> times_to_go(const Overlay& overlay, const Transport& transport);

// Sets each transfer's rounds, the most urgent first.
void make_timetable(const Overlay& overlay, Transport& transport, Rhythm rhythm);

}  // namespace tutti::tools::synthesis
