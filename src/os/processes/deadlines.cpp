#include "os/processes/deadlines.hpp"

#include <algorithm>
#include <cstdint>

#include "os/memory.hpp"

namespace tutti::os {
namespace {

// Programs take the first real-time signals, and Valgrind the last.
int expiry_signal() {
  static const int signal = [] {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) {};
    sigaction(SIGRTMAX - 1, &action, nullptr);
    return SIGRTMAX - 1;
  }();
  return signal;
}

}  // namespace

Deadlines::Entry::Entry(sim::Time due) : due_(due), real_{.tv_sec = INT64_C(1) << 33} {
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, expiry_signal());
  pthread_sigmask(SIG_UNBLOCK, &own, &mask_);
  const std::lock_guard lock(of_process().mutex_);
  of_process().entries_.push_back(this);
}

// A signal that is still on its way arrives here, and not in a call of the program's.
Deadlines::Entry::~Entry() {
  {
    const std::lock_guard lock(of_process().mutex_);
    std::erase(of_process().entries_, this);
  }
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

// It outlives the process's destructors, as threads may.
Deadlines& Deadlines::of_process() {
  static auto* const deadlines = new Deadlines;
  return *deadlines;
}

sim::Time Deadlines::earliest() {
  const std::lock_guard lock(mutex_);
  sim::Time earliest = sim::never;
  for (const Entry* entry : entries_) {
    if (!entry->expired_ && entry->due_ <= sim::horizon) earliest = std::min(earliest, entry->due_);
  }
  return earliest;
}

void Deadlines::expire(sim::Time now) {
  const std::lock_guard lock(mutex_);
  for (Entry* entry : entries_) {
    if (entry->due_ > now || entry->expired_) continue;
    entry->real_.tv_sec = 0;
    entry->expired_ = true;
    pthread_kill(entry->thread_, expiry_signal());
  }
}

bool Deadlines::holds(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      entries_, [=](const Entry* entry) { return address_of(&entry->real_) == address; });
}

}  // namespace tutti::os
