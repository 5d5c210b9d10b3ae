#include "deploy/progress.hpp"

#include <dlfcn.h>

#include <chrono>
#include <csignal>

#include "pmpi/intercept.hpp"

namespace tutti::deploy {
namespace {

// The thread shares a core with its rank, so it looks seldom. It lingers after the last collective,
// since waking it would cost the next one microseconds.
constexpr std::chrono::microseconds nap(200);
constexpr int naps_before_sleep = 100;

using Hook = int (*)();
using SetHook = int (*)(Hook);

SetHook open_mpis_function(const char* name) {
  if (real.abi != &open_mpi_abi) return nullptr;
  return reinterpret_cast<SetHook>(dlsym(real.module, name));
}

Progress* hooked;

int on_librarys_progress() {
  if (hooked->has_work()) hooked->poll();
  return 0;
}

}  // namespace

bool has_progress_hook() {
  return open_mpis_function("opal_progress_register") != nullptr;
}

void Progress::stop() {
  if (std::exchange(has_helper_, false) && hooked == this)
    open_mpis_function("opal_progress_unregister")(on_librarys_progress);
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(sleep_mutex_);
    is_ending_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Progress::lock() {
  if (has_threads_ && !mutex_.try_lock()) {
    ++waiting_for_lock_;
    mutex_.lock();
    --waiting_for_lock_;
  }
  ++depth_;
}

void Progress::unlock() {
  --depth_;
  if (has_threads_) mutex_.unlock();
}

void Progress::add(std::shared_ptr<Request> request) {
  if (request->advance()) return;
  running_.push_back(std::move(request));
  if (!std::exchange(has_helper_, true)) start_helper();
  if (has_work_.exchange(true) || !thread_.joinable()) return;
  const std::lock_guard lock(sleep_mutex_);
  wake_.notify_one();
}

// No exception may pass through the library.
void Progress::poll() try {
  // A thread that waits for the lock would never get it from one that spins.
  if (waiting_for_lock_ > 0 || (has_threads_ && !mutex_.try_lock())) {
    std::this_thread::yield();
    return;
  }
  if (++depth_ == 1) advance_all();
  unlock();
} catch (const std::exception& error) {
  pmpi::end_job(error.what());
}

void Progress::complete(Operation& operation) {
  while (!operation.advance()) {
    if (has_work() && depth_ == 1) advance_all();
    if (!has_threads_) continue;
    unlock();
    if (waiting_for_lock_ > 0) std::this_thread::yield();
    lock();
  }
}

void Progress::advance_all() {
  std::erase_if(running_, [](const std::shared_ptr<Request>& each) { return each->advance(); });
  if (running_.empty()) has_work_ = false;
}

void Progress::start_helper() {
  if (has_progress_hook()) {
    hooked = this;
    open_mpis_function("opal_progress_register")(on_librarys_progress);
    return;
  }
  // The program's signals are not for this thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::thread(&Progress::help, this);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Progress::help() {
  for (int idle_naps = 0;; ++idle_naps) {
    std::this_thread::sleep_for(nap);
    if (has_work()) {
      idle_naps = 0;
      poll();
    }
    std::unique_lock lock(sleep_mutex_);
    if (idle_naps > naps_before_sleep) wake_.wait(lock, [&] { return has_work() || is_ending_; });
    if (is_ending_) return;
  }
}

}  // namespace tutti::deploy
