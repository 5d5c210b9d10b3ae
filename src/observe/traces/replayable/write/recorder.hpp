#pragma once

#include <functional>
#include <queue>
#include <set>
#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "observe/traces/replayable/recorded.hpp"
#include "observe/traces/replayable/write/call_sites.hpp"
#include "observe/traces/replayable/write/course_keeper.hpp"
#include "observe/traces/replayable/write/trace_writer.hpp"

namespace tutti::trace {

struct RecorderSetup {
  std::string path;  // without one there is no file
  bool keeps_copy = false;
  bool measures_computation = true;
  double host_speed = 0;  // of this machine in flop/s, if it is given
};

// Writes what the ranks of a run do as a trace. Their ports must be timed.
class Recorder final : kernel::Observer {
 public:
  // Throws InputError.
  Recorder(const RecorderSetup& setup, kernel::Kernel& kernel, CallSites sites);

  // All ranks have ended. Throws InputError, also if they did what a trace cannot hold.
  void publish();
  bool has_file() const { return writer_.has_file(); }

  // After `publish`: the copy, as a file that lasts as long as the process. A long trace has none.
  Recorded copy() const;

 private:
  using RequestId = kernel::RequestId;
  using Requests = std::span<const RequestId>;
  using Number = std::uint32_t;  // a request's name in the trace; 0 for none

  // A receive from any source, until its sender has been written.
  struct Wildcard {
    kernel::Rank rank = 0;
    std::uint64_t ordinal = 0;  // among the rank's, from 1
    std::uint64_t line = 0;     // likewise
  };

  // What one of the kernel's requests is in the trace. Those that a replay makes by itself, and
  // those that the rank has handed over, have no number.
  struct Entry {
    Number number = 0;
    Number whole = 0;  // of the request that has taken it over
    Number part = 0;   // its place among the last messages of that, from 1
    bool is_collective = false;
    bool is_buffered = false;
    std::optional<Wildcard> wildcard;
  };

  struct RankState {
    // The least free number is taken, so that the lines of a loop repeat.
    std::priority_queue<Number, std::vector<Number>, std::greater<>> free_numbers;
    Number numbers = 0;
    Number resumed = 0;  // the deferred request whose steps the rank is taking
    std::uint32_t running_collectives = 0;
    std::uint64_t lines = 0;
    std::uint64_t wildcards = 0;
    bool is_in_call = false;
    bool is_in_wtime = false;
    bool awaits_any = false;
  };

  void began_turn(kernel::Turn turn, kernel::Rank waiter) override;
  void entered(kernel::CallSite site) override;
  void left() override;
  void posted_send(RequestId request, const kernel::Send& send) override;
  void posted_receive(RequestId request, const kernel::Receive& receive) override;
  void opened(RequestId request) override;
  void closed(RequestId request) override;
  void occupied_gpu(RequestId request) override;
  void finished(Requests requests) override;
  void cancelled(RequestId request) override;
  void released(RequestId request) override;
  void polled(const kernel::PollTarget& target, bool found) override;
  void annotated(std::span<const char> note, Requests requests) override;
  void controlled(int level, std::string_view name) override;
  void reads_clock() override;
  void sleeps() override;
  void slept(sim::Time duration) override;
  void computes(const kernel::Work& work) override;

  RankState& running() { return ranks_[rank_]; }
  Entry& entry(RequestId request);
  bool is_remade_by_replay(kernel::Envelope envelope);
  void start(RequestId request, std::string line);
  Number retire(RequestId request);
  void hand_over(std::string_view verb, Requests requests);
  std::string name_in_poll(RequestId request);
  void write_sender(RequestId request);
  void define_sender(const Wildcard& wildcard, std::int32_t source);
  void write(std::string_view line);
  void write_step_or_action(std::string_view line);
  void append(std::string_view line);

  const std::string path_;
  const kernel::Kernel& kernel_;
  CallSites sites_;
  TraceWriter writer_;
  CourseKeeper course_;
  kernel::Rank rank_ = 0;
  std::vector<RankState> ranks_;
  std::vector<Entry> entries_;  // by RequestId
  std::set<std::string, std::less<>> defined_;
  std::set<kernel::ContextId> windows_;
  std::string announced_;  // the line of the collective whose request comes next
  std::string obstacle_;   // why there will be no trace
  bool knows_length_of_sleep_ = false;
};

}  // namespace tutti::trace
