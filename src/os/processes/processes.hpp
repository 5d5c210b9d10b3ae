#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "os/line_merger.hpp"
#include "os/processes/children.hpp"
#include "os/processes/shared_area.hpp"
#include "os/processes/spinner.hpp"

namespace tutti::os {

// Runs each rank as a process, and talks to one at a time: the coordinator's end of the shared
// area. Whenever it waits, it also passes on the ranks' output and notices those that end.
class Processes {
 public:
  // Either call may end the run.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void departed(const Departure& departure, const RankSlot& slot) = 0;

    // After a signal, and at least ten times a second while a rank keeps the baton.
    virtual void still_waiting() = 0;
  };

  // Both throw InputError. Ranks start in rising order, and run freely until they join.
  Processes(int ranks, bool tag_output, Listener& listener);
  void start(Launch launch);

  // Hands the rank the baton with one packet, and waits to get it back with another. False if the
  // rank has ended instead.
  bool exchange(int rank, Packet& outgoing, Packet& incoming);

  std::span<std::byte> bounce_buffer() { return area_.bounce_buffer; }

  // The ranks that have asked for a turn since the last call. It waits so long for the first.
  std::vector<int> knocking(double real_seconds);

  // Of a rank that has crashed, as lines. There may be none.
  std::string_view backtrace_of(int rank);

  // Waits a moment for what the ranks have started to finish writing.
  void let_output_end();

  // Kills what is left of the ranks, and writes out all that they have printed.
  void stop();

 private:
  struct Rank {
    std::array<File, 2> outputs;
    bool ended = false;
  };

  bool pass(int rank);
  template <class Condition>
  bool wait_until(Condition condition, double seconds);
  int handle_events(int timeout_ms);
  void watch(const File& file, int event);
  void read_output(int rank, int stream);
  void collect_departures();
  void show_prompt();

  Listener& listener_;
  int size_;
  File memory_;
  std::shared_ptr<std::byte> mapping_;
  SharedArea& area_;
  Children children_;
  Pipe doorbell_ = Pipe::make();
  File events_;
  std::vector<Rank> ranks_;
  std::array<LineMerger, 2> mergers_;
  std::vector<char> buffer_;
  Spinner spinner_;
  double last_output_ = 0;  // in real seconds
  int open_outputs_ = 0;
  int last_rank_ = 0;  // that had the baton
  bool stopped_ = false;
};

}  // namespace tutti::os
