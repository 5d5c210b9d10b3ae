#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <atomic>
#include <ctime>
#include <list>
#include <mutex>
#include <optional>

#include "base/time.hpp"
#include "os/processes/task_state.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {

// The threads of this process: how much they compute, and whether they are at it now. Any thread
// may call any function.
class Threads {
 public:
  static Threads& of_process();

  bool alone() const { return alone_.load(std::memory_order_relaxed); }

  int most_at_once() const { return most_at_once_; }

  // pthread_create, and what follows a successful pthread_join.
  int create(pthread_t* id, const pthread_attr_t* attributes, void* (*body)(void*), void* argument);
  void joined(pthread_t id);

  // Nothing is measured before this.
  void begin_measuring();

  // Around what the calling thread does for its program, as opposed to Tutti.
  void start_computing();
  void stop_computing();

  // How long the computation since `restart` would take on so many cores: as long as the longest
  // chain of threads that start and join each other, and no less than an even share of it all.
  // It counts up to the last reading of their clocks, by `read_clocks`, `wait_until_quiet`, or a
  // `stop_computing` that ends more than a brief burst. While the main thread is alone, it must be
  // kept from starting and stopping during `read_clocks`.
  sim::Time elapsed(int cores);
  void read_clocks();
  void restart();

  // What the other threads wait for. The second waits until they all do, or else until they have
  // computed for `patience`.
  Pause pause() { return look_at_others().pause; }
  Pause wait_until_quiet(sim::Time patience);

  // Whether those looks have found, since the last call, that any of them has run.
  bool have_stirred() { return stirred_.exchange(false); }

 private:
  struct Thread {
    void* (*body)(void*) = nullptr;
    void* argument = nullptr;
    pthread_t id = 0;
    pid_t task = 0;  // 0 until it runs
    bool computing = true;
    bool ended = false;
    sim::Time cpu = 0;    // its clock when it was last read
    sim::Time chain = 0;  // the computation that led up to that
    sim::Time seen = 0;   // its clock at the last look
    double resumed = 0;   // the real time at which it last started computing
    TaskState state;
  };

  struct Activity {
    Pause pause = Pause::ended;
    sim::Time work = 0;  // since their clocks were last read
  };

  Threads();

  static void* run(void* thread);
  Thread* caller();
  void leave_solitude();
  void count(Thread& thread, sim::Time computation);
  sim::Time update(Thread& thread);
  void update_all();
  Activity look_at_others();

  std::mutex mutex_;
  std::list<Thread> threads_;  // the main one first
  std::atomic<bool> alone_ = true;
  std::atomic<int> most_at_once_ = 1;
  std::atomic<bool> stirred_ = false;
  std::optional<Stopwatch> stopwatch_;  // far quicker than the CPU clock, but for one thread only
  sim::Time total_ = 0;
};

}  // namespace tutti::os
