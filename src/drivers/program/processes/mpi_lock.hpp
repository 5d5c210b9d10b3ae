#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "drivers/program/processes/connection.hpp"
#include "drivers/program/processes/meter.hpp"
#include "os/processes/deadlines.hpp"

namespace tutti::drivers {

// Lets a rank's threads into MPI one at a time, and the next whenever one waits. One of those that
// wait is the keeper: it ends the rank's turn once no thread can go on, and holds the lock until
// the next turn.
class MpiLock {
 public:
  MpiLock(os::Line& line, Connection& connection, Meter& meter)
      : line_(line), connection_(connection), meter_(meter) {}

  void lock();
  void unlock();
  static bool is_held() { return depth_ > 0; }

  // Begins the call of a wait. Its arguments follow, and then `await`, whose results last until the
  // next wait.
  Seat take_seat(Wait wait);
  os::Packet& await(Seat seat);

  // For a thread that is none of the program's, while the rank has the baton. Unless one of the
  // program's is in MPI, it does `work` as if in a call of its own, and keeps them all out.
  void stand_in(const std::function<void()>& work);

  // Within that: ends the rank's turn until the next. False if a thread wants to make a call.
  bool rest_for_others(Outside outside);

 private:
  enum class State : std::uint8_t { free, waiting, answered };

  struct Place {
    State state = State::free;
    os::Packet results;
    std::condition_variable_any called;  // to its answer, or to be the keeper
  };

  void keep();
  void call_next_keeper();
  void rest(Outside outside);
  os::Pause let_threads_run();
  void set_alarm();
  void note_answer(Seat seat);

  static inline thread_local int depth_ = 0;

  os::Line& line_;
  Connection& connection_;
  Meter& meter_;
  os::Threads& threads_ = os::Threads::of_process();
  os::Deadlines& deadlines_ = os::Deadlines::of_process();
  std::mutex mutex_;
  std::atomic<int> knocking_ = 0;  // threads
  std::condition_variable_any answer_seen_;
  std::deque<Place> seats_;
  bool has_stand_in_ = false;
  bool has_keeper_ = false;
  bool has_answer_ = false;  // that its thread has yet to see; it goes first
  Seat alarm_ = no_seat;     // a sleep that is no thread's, and only brings the turn back
};

}  // namespace tutti::drivers
