#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace tutti::os {

// The MPI library of the launcher that has started this process: Open MPI's, or one with MPICH's
// ABI. Only what it takes to carry bytes between the job's processes. Its errors end the job.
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
  using Handle = std::uintptr_t;  // an int or a pointer, which both travel in a register
  using Status = std::array<int, 8>;

  struct Sending {
    std::vector<std::byte> bytes;
    Handle request = 0;
  };

  // By its name in MPI. Each function is looked up once.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments);

  void* library_;
  Handle world_ = 0x4400'0000;
  Handle byte_ = 0x4c00'010d;
  int any_source_ = -2;
  int source_in_status_ = 2;  // the tag follows it
  int rank_ = 0;
  std::vector<std::pair<const char*, void*>> functions_;
  std::list<Sending> sending_;
};

}  // namespace tutti::os
