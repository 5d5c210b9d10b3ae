#pragma once

// Records one process of a real MPI program. See docs/recording.md.

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "frontends/record/spin.hpp"
#include "observe/traces/replayable/course.hpp"
#include "observe/traces/replayable/parts/part.hpp"
#include "pmpi/library.hpp"

namespace tutti::record {

using pmpi::Handle;
using pmpi::Handles;
using pmpi::real;
using pmpi::Statuses;

Nanoseconds now();

// What a rank has recorded so far. If its part cannot be written, it says so and adds no more.
class Recorder {
 public:
  // Throws InputError.
  Recorder(const trace::PartsIndex& index, int rank, bool has_threads)
      : part_(index, rank), rank_(rank), has_threads_(has_threads) {}

  int rank() const { return rank_; }
  trace::Part& part() { return part_; }

  // Times the recorder's own part of a failed poll, which may well be the greater.
  void measure_overhead(void (*failed_poll)());

  void start_clock() { start_ = last_event_ = now(); }
  void add(std::string_view line);
  void define(std::string_view line);
  void define_once(std::string_view line);
  void note(trace::Influence influence);
  void remark(std::string_view text);

  // For a change of the recorder's own tables, outside a Call.
  std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(mutex_); }

  // The rank is in MPI_Finalize.
  void finish();

 private:
  friend class Call;

  void write(auto action);
  void add_burst(Nanoseconds time);
  void add_call(const char* function, const void* return_address);

  trace::Part part_;
  int rank_;
  bool has_threads_;
  std::recursive_mutex mutex_;  // held within a Call, except while the library runs
  bool is_writing_ = true;

  std::map<std::pair<const void*, const char*>, std::string> sites_;  // the lines that enter them
  std::set<std::string, std::less<>> defined_;
  trace::Course course_;

  Nanoseconds start_ = 0;
  Nanoseconds last_event_ = 0;  // when a call was last entered or left
  Spin spin_;
  Nanoseconds poll_overhead_ = 0;
  Nanoseconds waited_in_spins_ = 0;
  Nanoseconds opaque_ = 0;
  int calls_under_way_ = 0;
};

// Null before MPI_Init and after MPI_Finalize, and in a process that is not recorded.
extern Recorder* recorder;

// One intercepted call. The time between two of them is the program's computation, so the
// recorder's own work is left out.
class Call {
 public:
  // Not if it is made within another: by a component of the library, or by a callback.
  static bool is_recorded();

  // `pass_on` makes the call of the library, and must outlive this.
  template <class PassOn>
  Call(const char* function, const void* return_address, const PassOn& pass_on)
      : Call(function, return_address, &pass_on,
             [](const void* closure) { return (*static_cast<const PassOn*>(closure))(); }) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  // Writes the computation before the call, and its site. Its actions follow.
  void begin();

  // Each gives the library's result.
  int run();
  int run_opaque();  // for a call of which only the duration can be recorded

  // Records what the call starts before it runs, so that a rank which is killed in it has that in
  // its trace. If the call fails, that is taken back.
  int run_after(const std::function<void()>& start);

  // In place of `begin`, for a poll that has run. See Spin for the target.
  void end_poll(std::uint64_t target, bool found);

  // The time that `run` has taken stands for something that a trace cannot say.
  void add_duration();

 private:
  Call(const char* function, const void* return_address, const void* closure,
       int (*pass_on)(const void*));

  Recorder& recorder_;
  const char* function_;
  const void* return_address_;
  const void* closure_;
  int (*pass_on_)(const void*);
  Nanoseconds entered_;
  Nanoseconds computed_;
  bool is_in_spin_ = false;
};

// Whether a call with this result has done its work. A message that was truncated has been
// received.
bool has_effect(int result);

}  // namespace tutti::record
