#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <mutex>
#include <vector>

#include "base/time.hpp"

namespace tutti::os {

// The instants of simulated time until which this process's threads wait for a lock, a condition or
// the like. Such a thread makes the C library's call with a real deadline that is far away. To end
// the wait, that deadline is moved into the past, and a signal makes the call read it again.
class Deadlines {
 public:
  // The calling thread's, for as long as it waits.
  class Entry {
   public:
    explicit Entry(sim::Time due);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    const timespec* real_deadline() const { return &real_; }
    bool has_expired() const { return expired_; }

   private:
    friend class Deadlines;

    sim::Time due_;
    timespec real_;
    std::atomic<bool> expired_ = false;
    pthread_t thread_ = pthread_self();
    sigset_t mask_{};
  };

  static Deadlines& of_process();

  // From now on somebody calls `expire`.
  void begin_keeping() { are_kept_ = true; }
  bool are_kept() const { return are_kept_; }

  // `never` if there is none before the horizon.
  sim::Time earliest();
  void expire(sim::Time now);

  // Whether this is the address of an entry's real deadline.
  bool holds(std::uint64_t address);

 private:
  std::mutex mutex_;
  std::vector<Entry*> entries_;
  std::atomic<bool> are_kept_ = false;
};

}  // namespace tutti::os
