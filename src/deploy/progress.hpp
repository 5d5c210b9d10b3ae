#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "deploy/request.hpp"

namespace tutti::deploy {

// Whether the library runs a callback in all its waits, as Open MPI does.
bool has_progress_hook();

// Keeps the collectives going that outlast their calls. A rank's waits and tests do most of that.
// But another rank may need this one while it is in any call of MPI at all, and there the library's
// hook steps in, or else a thread.
//
// It is also the lock of all that schedules share. That does nothing unless MPI allows threads.
class Progress {
 public:
  explicit Progress(bool has_threads) : has_threads_(has_threads) {}
  ~Progress() { stop(); }

  // Before MPI ends.
  void stop();

  void lock();
  void unlock();

  // Under the lock. The operation has been started.
  void add(std::shared_ptr<Request> request);

  bool has_work() const { return has_work_.load(std::memory_order_relaxed); }

  // Advances each once, unless this thread or another is at it already.
  void poll();

  // Under the lock, which other threads get in between.
  void complete(Operation& operation);

 private:
  void advance_all();
  void start_helper();
  void help();

  const bool has_threads_;
  std::recursive_mutex mutex_;
  std::atomic<int> waiting_for_lock_ = 0;
  int depth_ = 0;  // of the lock: the library's hook can come in the middle of anything
  std::vector<std::shared_ptr<Request>> running_;
  std::atomic<bool> has_work_ = false;

  bool has_helper_ = false;
  std::thread thread_;
  std::mutex sleep_mutex_;
  std::condition_variable wake_;
  bool is_ending_ = false;
};

}  // namespace tutti::deploy
