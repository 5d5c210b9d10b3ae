#pragma once

#include <pthread.h>

#include <map>
#include <memory>
#include <vector>

#include "os/threads/scheduler.hpp"

namespace tutti::os {

// The threads that a rank on a fiber has started with pthread_create. Functions with a result of
// type int give an error number, and all but `exit` are for use within a step.
class PosixThreads {
 public:
  // The running rank's.
  static PosixThreads& of_rank();

  int create(pthread_t& id, const pthread_attr_t* attributes, void* (*body)(void*), void* argument);
  int join(pthread_t id, void** result, sim::Time deadline);
  int detach(pthread_t id);
  int cancel(pthread_t id);
  [[noreturn]] void exit(void* result);

  // Whether the running thread is one of these, and whether it is now to act on a cancellation.
  bool has_current() { return own() != nullptr; }
  bool is_cancelled();

  // Null for any other thread.
  const Scheduler::Thread* find(pthread_t id) const;

 private:
  struct Record {
    std::unique_ptr<Threading::Handle> thread;
    void* (*body)(void*) = nullptr;
    void* argument = nullptr;
    void* result = nullptr;
    bool is_detached = false;
    bool is_cancelled = false;
    bool has_ended = false;
  };

  static void live(void* record);
  Record* own();
  void end(Record& record);

  Scheduler& scheduler_ = static_cast<Scheduler&>(*tutti_threading());
  std::map<pthread_t, Record> records_;
  std::vector<pthread_t> ended_;  // detached ones, which cannot remove themselves
  int running_ = 0;
};

// Ends the running thread if it has been cancelled. Not within a step.
void act_on_cancellation();

}  // namespace tutti::os
