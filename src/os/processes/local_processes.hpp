#pragma once

#include <array>
#include <map>
#include <memory>

#include "os/processes/processes.hpp"
#include "os/processes/spinner.hpp"

namespace tutti::os {

// The ranks' processes on this machine: the coordinator's end of the shared area.
class LocalProcesses final : public Processes {
 public:
  // So many `workers` of them may compute at the same time. Throws InputError.
  LocalProcesses(int ranks, int workers, Listener& listener);

  void start(Launch launch) override;
  bool exchange(int rank, Packet& outgoing, Packet& incoming, Bounce bounce) override;
  std::span<std::byte> bounce_buffer() override { return area_.bounce_buffer; }
  bool are_together(int /*rank*/, int /*other*/) const override { return true; }
  std::vector<int> knocking(double real_seconds) override;
  int share_memory(int rank, std::uint64_t key, std::uint64_t bytes) override;
  void drop_memory(int rank, std::uint64_t key, int sharers) override;
  void let_output_end() override;
  void stop() override;

  // Passes on all that has been printed so far.
  void take_output();

  // Waits until a rank knocks, or there is something to read from the file that was named.
  void watch_also(const File& file);
  void await_news();

 private:
  struct Rank {
    std::array<File, 2> outputs;
    bool ended = false;
  };

  // Memory that some ranks have yet to map.
  struct SharedBlock {
    File file;
    int mapped = 0;
  };

  bool pass(int rank);
  template <class Condition>
  bool wait_until(Condition condition, double seconds);
  int handle_events(int timeout_ms);
  void watch(const File& file, int event);
  void read_output(int rank, int stream);
  void collect_departures();

  Listener& listener_;
  int size_;
  File memory_;
  std::shared_ptr<std::byte> mapping_;
  SharedArea& area_;
  Children children_;
  Pipe doorbell_ = Pipe::make();
  File events_;
  std::vector<Rank> ranks_;
  std::map<std::uint64_t, SharedBlock> shared_blocks_;
  std::vector<char> buffer_;
  Spinner spinner_;
  int open_outputs_ = 0;
  int last_rank_ = 0;  // that had the baton
  bool has_news_ = false;
  bool stopped_ = false;
};

}  // namespace tutti::os
