#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/recorded.hpp"

namespace tutti::trace {

// Writes what the ranks of a run do as a trace.
class Recorder final : kernel::Observer {
 public:
  using FunctionName = std::function<std::string_view(std::uint32_t function)>;

  // Without a path there is no file. Throws InputError.
  Recorder(const std::string& path, kernel::Kernel& kernel, kernel::Rank ranks,
           FunctionName function_name, bool keeps_copy = false);

  // All ranks have ended. Throws InputError if they did what a trace cannot hold.
  void publish();
  bool has_file() const { return spool_.has_value(); }

  // After `publish`: the copy, as a file that lasts as long as the process. A long trace has none.
  Recorded copy() const;

 private:
  using Turn = kernel::Turn;
  using RequestId = kernel::RequestId;
  using Numbers = std::vector<std::uint64_t>;

  // What one of the kernel's requests is in the trace.
  struct Entry {
    enum Kind : std::uint8_t {
      message,
      collective,
      within_collective,
      compound,  // it stands for the requests that completed it
    };

    Kind kind = message;
    Numbers numbers;
    bool from_anyone = false;  // a receive whose sender has not been written yet
  };

  struct RankState {
    std::uint64_t requests = 0;
    std::uint32_t running_collectives = 0;
    std::uint32_t clock_readings = 0;
  };

  void began_turn(Turn turn, kernel::Rank /*waiter*/) override { turn_ = turn; }
  void posted_send(RequestId request, const kernel::Send& send) override;
  void posted_receive(RequestId request, const kernel::Receive& receive) override;
  void opened(RequestId request) override;
  void closed(RequestId request) override;
  void finished(std::span<const RequestId> requests) override;
  void cancelled(RequestId request) override;
  void released(RequestId request) override;
  void polled(const kernel::PollTarget& target, bool found) override;
  void reads_clock() override;
  void slept(sim::Time duration) override;
  void computes(const kernel::Work& work, double flops) override;
  void annotated(std::span<const char> note) override;

  std::string_view last_function() const {
    return function_name_(kernel_.last_call(turn_.rank).function);
  }
  bool is_in_background() const { return turn_.token != kernel::program_token; }
  void give_up();
  Entry& entry(RequestId request);
  bool is_within_collective(RequestId request, kernel::Envelope envelope);
  void start(RequestId request, Entry::Kind kind, std::string line);
  std::string numbers_of(std::span<const RequestId> requests);
  bool is_writing() const { return obstacle_.empty() && (spool_ || copy_); }
  void append(std::string_view text);
  void write(kernel::Rank rank, std::string_view line);
  void write(std::string_view line) { write(turn_.rank, line); }
  void write_sender(RequestId request);
  void free_collected();

  const std::string path_;
  const kernel::Kernel& kernel_;
  FunctionName function_name_;
  std::optional<Spool> spool_;
  std::optional<std::string> copy_;
  Turn turn_;
  bool reacts_to_time_ = false;
  std::vector<RankState> ranks_;
  std::vector<Entry> entries_;  // by RequestId
  std::set<std::string, std::less<>> groups_;
  std::string announced_;  // the line of the collective whose request comes next
  std::string obstacle_;   // why there will be no trace

  // The requests that the latest progress task has released.
  Turn collector_;
  Numbers collected_;
};

}  // namespace tutti::trace
