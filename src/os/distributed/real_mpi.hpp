#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "pmpi/handles.hpp"

namespace tutti::os {

// The MPI library of the launcher that has started this process. Only what it takes to carry bytes
// between the job's processes. Its errors end the job.
class RealMpi {
 public:
  struct Message {
    int peer = 0;
    int tag = 0;
    std::vector<std::byte> bytes;
  };

  // Loads it. Throws InputError.
  RealMpi();

  // The first gives the names of the processes' hosts, by rank.
  std::vector<std::string> initialise();
  void finalise();
  [[noreturn]] void abort(int status);

  int rank() const { return rank_; }

  // Neither waits for a peer.
  void send(Message message);
  std::optional<Message> receive();

  // Whether all that was sent has left.
  bool has_sent_all();

 private:
  struct Sending {
    std::vector<std::byte> bytes;
    pmpi::Handle request;
  };

  int rank_ = 0;
  std::list<Sending> sending_;
};

}  // namespace tutti::os
