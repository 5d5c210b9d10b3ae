#pragma once

// What a schedule can `co_yield`, besides other schedules. Messages between two ranks match in the
// order in which they were posted, and both ends must give the same count.

#include <cstdint>
#include <limits>

#include "base/gpu_manner.hpp"
#include "coll/language/buffer.hpp"
#include "coll/language/peers.hpp"

namespace tutti::coll {

// Names a posted message. A schedule's messages are numbered in the order of posting.
using Ticket = std::int64_t;

// Where an operand stands in a reduction: lower ranks' data belong on the left.
enum class Side : std::uint8_t { left, right };

// A loop whose rounds cost the same, and which all the `peers` go through together. See
// end_of_round().
struct Repetition {
  Repetition(const Peers& peers, int count)
      : size(peers.size()), first(peers[0].rank), last(peers[size - 1].rank), rounds(count) {}

  int size;
  int first;
  int last;
  int rounds;  // that are to be made
  int done = 0;
  int mark = -1;  // for the use of whatever runs the schedule
};

// Steps refer to their arguments, so yield one in the statement that makes it.
namespace step {

enum class Direction : std::uint8_t { send, receive };

struct Message {
  Direction direction;
  int rank;
  const Pieces& data;
  Count padding = 0;  // units that travel after the data, but are neither read nor written
};

struct Exchange {
  Message first;
  Message second;
};

struct Post {
  Message message;
};

struct Wait {
  Ticket first;
  Ticket last;  // one past
};

struct WaitAll {};

struct Copy {
  const Pieces& from;
  const Pieces& to;
};

struct Combine {
  const Pieces& operand;
  const Pieces& result;
  Side side;
};

struct Scratch {
  Count count;
};

struct EndOfRound {
  Repetition& loop;
};

struct Carry {
  GpuManner manner;
  Count last_chunk;
};

struct Stream {
  int rank;
  Count count;
  bool starts_kernel = false;
};

}  // namespace step

// Sends, and waits until the data may be changed. An empty message is sent too.
inline step::Message send(const Pieces& data, Peer to) {
  return {step::Direction::send, to.rank, data};
}

// Receives, and waits until the data are there.
inline step::Message receive(const Pieces& data, Peer from) {
  return {step::Direction::receive, from.rank, data};
}

// Costs the time of `total` units, but moves only the message's own. Both ends must say so.
inline step::Message padded(step::Message message, Count total) {
  message.padding = total - message.data.count();
  return message;
}

// Posts both, and waits for both.
inline step::Exchange exchange(step::Message first, step::Message second) {
  return {first, second};
}

// Starts a message without waiting, and gives its Ticket.
inline step::Post post(step::Message message) {
  return {message};
}

inline step::Wait wait(Ticket ticket) {
  return {ticket, ticket + 1};
}

// Waits for the messages from `first` to `last`, both included.
inline step::Wait wait(Ticket first, Ticket last) {
  return {first, last + 1};
}

// Waits for all that this schedule and those that it yielded have posted.
inline step::WaitAll wait_all() {
  return {};
}

// The two must have the same count and must not overlap, unless they are the same.
inline step::Copy copy(const Pieces& from, const Pieces& to) {
  return {from, to};
}

// Reduces `operand` into `result`, with the operand on the given side of the operator.
inline step::Combine combine(const Pieces& operand, const Pieces& result, Side side = Side::left) {
  return {operand, result, side};
}

// Gives a new Buffer, which lasts to the end of the collective.
inline step::Scratch scratch(Count count) {
  return {count};
}

// Where only the time is wanted and the loop has found its pace, this lowers its `rounds`: to the
// same number for all its peers, and to at least two more than any of them has done.
inline step::EndOfRound end_of_round(Repetition& loop) {
  return {loop};
}

// The next three only say what time GPUs take, and do nothing elsewhere. A pipeline of many chunks
// is timed as a stream on each of its connections, all at once, and then as its last chunk, which
// goes from hop to hop. The data travel with that chunk.

// Sets how the strand's later messages and streams travel. Of each message, only `last_chunk` units
// take time. Gives true if only the time is wanted, and no data move.
inline step::Carry carry(GpuManner manner, Count last_chunk = std::numeric_limits<Count>::max()) {
  return {manner, last_chunk};
}

// The strand's later messages take no time at all.
inline step::Carry carry_at_once() {
  return {{}, -1};
}

// Loads the way to a peer with so many units, until wait_all(). The peer posts nothing for it.
inline step::Stream stream(Count count, Peer to) {
  return {to.rank, count};
}

}  // namespace tutti::coll
