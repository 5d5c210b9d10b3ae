#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "os/processes/children.hpp"
#include "os/processes/packet.hpp"

namespace tutti::os {

// Runs each rank as a process, on this machine or on others, and talks to one at a time. Whenever
// it waits, it also passes on the ranks' output and notices those that end.
class Processes {
 public:
  // Any call may end the run.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void printed(int rank, int stream, std::string_view text) = 0;  // 1 is standard error
    virtual void departed(const Departure& departure) = 0;

    // After a signal, and at least ten times a second while a rank keeps the baton.
    virtual void still_waiting() = 0;
  };

  // The bytes of the bounce buffer that the rank is to find there, and that are wanted from it.
  struct Bounce {
    std::size_t to_rank = 0;
    std::size_t from_rank = 0;
  };

  virtual ~Processes() = default;

  // Ranks start in rising order, and run freely until they join. Throws InputError.
  virtual void start(Launch launch) = 0;

  // Hands the rank the baton with one packet, and waits to get it back with another. False if the
  // rank has ended instead.
  virtual bool exchange(int rank, Packet& outgoing, Packet& incoming, Bounce bounce) = 0;

  // Ranks that are together have one bounce buffer, whose bytes need not come here.
  virtual std::span<std::byte> bounce_buffer() = 0;
  virtual bool are_together(int rank, int other) const = 0;

  // The ranks that have asked for a turn since the last call. It waits so long for the first.
  virtual std::vector<int> knocking(double real_seconds) = 0;

  // Gives the descriptor by which the rank can map the memory of that key, or -1 if there is no
  // room. It is kept until all its sharers have said that they have it. Throws InputError.
  virtual int share_memory(int rank, std::uint64_t key, std::uint64_t bytes) = 0;
  virtual void drop_memory(int rank, std::uint64_t key, int sharers) = 0;

  // Waits a moment for what the ranks have started to finish writing.
  virtual void let_output_end() = 0;

  // Kills what is left of the ranks, and passes on all that they have printed.
  virtual void stop() = 0;
};

}  // namespace tutti::os
