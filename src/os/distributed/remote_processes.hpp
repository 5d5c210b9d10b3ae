#pragma once

#include <map>

#include "os/distributed/link.hpp"
#include "os/distributed/messages.hpp"
#include "os/processes/processes.hpp"

namespace tutti::os {

// The ranks' processes on the workers of a distributed run: see relay.hpp. Any call throws
// InputError once a worker has been lost.
class RemoteProcesses final : public Processes {
 public:
  // Each worker gets one opening, and the ranks that `worker_of_rank` gives it.
  RemoteProcesses(Link link, std::vector<int> worker_of_rank, std::span<const Opening> openings,
                  Listener& listener);

  void start(Launch launch) override;
  bool exchange(int rank, Packet& outgoing, Packet& incoming, Bounce bounce) override;
  std::span<std::byte> bounce_buffer() override { return bounce_buffer_; }
  bool are_together(int rank, int other) const override {
    return worker_of_rank_[rank] == worker_of_rank_[other];
  }
  std::vector<int> knocking(double real_seconds) override;
  int share_memory(int rank, std::uint64_t key, std::uint64_t bytes) override;
  void drop_memory(int rank, std::uint64_t key, int sharers) override;
  void let_output_end() override;
  void stop() override;

 private:
  struct SharedBlock {
    int first_rank = 0;
    int mapped = 0;
  };

  void ask(int worker, Errand errand, const auto&... arguments);
  Packet await_answer();
  bool listen(double seconds);
  void take(Link::Frame& frame);

  Link link_;
  Listener& listener_;
  std::vector<int> worker_of_rank_;
  std::vector<bool> is_running_;  // by worker
  std::vector<std::byte> bounce_buffer_;
  std::optional<Packet> answer_;
  std::vector<int> knocking_;
  std::map<std::uint64_t, SharedBlock> shared_blocks_;
  bool is_stopping_ = false;
};

}  // namespace tutti::os
