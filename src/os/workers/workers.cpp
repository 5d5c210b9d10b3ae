#include "os/workers/workers.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "os/crash.hpp"
#include "os/heap.hpp"
#include "os/interruption.hpp"
#include "os/real.hpp"
#include "os/stopwatch.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

constexpr int full_load = 100;

}  // namespace

void Workers::Bell::ring(int most) {
  if (sleepers_ == 0) return;
  ++rings_;
  TUTTI_REAL(syscall)(SYS_futex, &rings_, FUTEX_WAKE_PRIVATE, most);
}

// It looks for a moment first, since waking a thread takes longer than many bursts do.
void Workers::Bell::await(auto condition, double seconds) {
  constexpr double patience = 60e-6;
  const double start = real_seconds();
  while (real_seconds() - start < std::min(patience, seconds)) {
    if (condition()) return;
    __builtin_ia32_pause();
  }
  if ((seconds -= patience) <= 0) return;

  const timespec length{static_cast<long>(seconds), static_cast<long>(std::fmod(seconds, 1) * 1e9)};
  ++sleepers_;
  const std::uint32_t rings = rings_;
  if (!condition()) TUTTI_REAL(syscall)(SYS_futex, &rings_, FUTEX_WAIT_PRIVATE, rings, &length);
  --sleepers_;
}

Workers::Workers(int count, int ranks)
    : count_(count),
      most_load_(static_cast<int>(most_streams(count) * full_load)),
      jobs_(ranks),
      queue_(ranks) {
  add_helper();
}

// Signals from outside are for the main thread. If Linux has no thread to spare, it does the work.
void Workers::add_helper() {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int signal : fatal_signals)
    sigdelset(&blocked, signal);
  sigdelset(&blocked, interruption_signal);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  constexpr std::size_t room_for_frames = 256 << 10;
  pthread_attr_setstacksize(&attributes, room_for_frames);
  const auto body = [](void* self) -> void* { static_cast<Workers*>(self)->help(); };
  pthread_t thread{};
  if (TUTTI_REAL(pthread_create)(&thread, &attributes, body, this) != 0 &&
      TUTTI_REAL(pthread_create)(&thread, nullptr, body, this) != 0)
    count_ = helpers_ + 1;
  else
    ++helpers_;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Workers::help() {
  tutti_whereabouts.is_helper = true;
  const int worker = ++numbered_;
  CrashHandler::give_thread_a_stack();
  InterruptionTimer(Interruption::second, CLOCK_THREAD_CPUTIME_ID).repeat(1'000'000'000);

  const auto has_job = [this] { return may_start() || wants_pages_; };
  constexpr double an_hour = 3600;
  while (true) {
    if (work(worker)) continue;
    if (wants_pages_.exchange(false)) {
      while (queued() == 0 && pauses_ == 0 && fault_heap_far_ahead()) {
      }
    }
    for_helpers_.await(has_job, an_hour);
  }
}

void Workers::ask_for_pages() {
  if (!wants_pages_.exchange(true)) for_helpers_.ring(1);
}

void Workers::submit(int rank, float streaming) {
  jobs_[rank].load.store(static_cast<int>(streaming * full_load), std::memory_order_relaxed);
  jobs_[rank].is_open.store(true, std::memory_order_relaxed);
  queue_[submitted_ % queue_.size()].store(rank, std::memory_order_relaxed);
  ++submitted_;
  if (helpers_ + 1 < count_ && queued() + running_ > helpers_) add_helper();
  for_helpers_.ring(1);
}

bool Workers::may_start() const {
  const std::uint64_t next = taken_;
  return next != submitted_ && pauses_ == 0 &&
         load_ + jobs_[queue_[next % queue_.size()]].load <= most_load_;
}

bool Workers::work() {
  return work(0);
}

// It counts as running before it looks for a pause, so the two cannot miss each other.
bool Workers::work(int worker) {
  if (!may_start()) return false;
  ++running_;
  std::uint64_t next = taken_;
  const bool has_job = next != submitted_ && pauses_ == 0;
  const int rank = queue_[next % queue_.size()];
  const bool has_taken = has_job && taken_.compare_exchange_strong(next, next + 1);
  if (has_taken) {
    const int load = jobs_[rank].load;
    load_ += load;
    if (load > 0 && may_start()) for_helpers_.ring(1);
    body_(rank, worker);
    load_ -= load;
    jobs_[rank].is_open = false;
  }
  --running_;
  for_main_.ring(1);
  if (worker == 0 && may_start()) for_helpers_.ring(1);
  return has_taken;
}

void Workers::await(int rank, double seconds) {
  for_main_.await([&] { return is_done(rank) || may_start(); }, seconds);
}

bool Workers::pause(double seconds) {
  ++pauses_;
  const double end = real_seconds() + seconds;
  const auto is_quiet = [this] { return running_ == 0; };
  for (double left = seconds; !is_quiet() && left > 0; left = end - real_seconds())
    for_main_.await(is_quiet, left);
  return is_quiet();
}

void Workers::resume() {
  if (--pauses_ == 0 && queued() > 0) for_helpers_.ring(queued());
}

}  // namespace tutti::os
