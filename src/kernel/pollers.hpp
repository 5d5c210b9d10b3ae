#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/polls.hpp"

namespace tutti::kernel {

// One rank's failed polls, and what it has done between them, since the count was last restarted.
struct Poller {
  std::uint64_t failures = 0;
  std::uint64_t after_work = 0;  // those of the failures that followed some
  bool spins = false;            // as has been proved
  bool minds_time = false;       // it reads the clock, sleeps, or declares computation

  // These outlast a restart.
  sim::Time last_failure = 0;
  CallSite site;
  std::optional<Envelope> probed;  // unless that failure was a test's
};

// Keeps the evidence by which a poll can be called endless. It is empty until a poll fails.
class Pollers {
 public:
  const Poller& operator[](Rank rank) const {
    static constexpr Poller none;
    return rank < std::ssize(pollers_) ? pollers_[rank] : none;
  }

  void note_failure(Rank rank, sim::Time now, CallSite site, const PollTarget& target, Loop loop) {
    if (rank >= std::ssize(pollers_)) pollers_.resize(rank + 1);
    Poller& poller = pollers_[rank];
    ++poller.failures;
    poller.after_work += loop == Loop::working ? 1 : 0;
    poller.spins = loop == Loop::spinning || (poller.spins && loop == Loop::idle);
    poller.last_failure = now;
    poller.site = site;
    poller.probed = target.kind == Poll::probe ? std::optional(target.pattern) : std::nullopt;
  }

  void note_timing(Rank rank) {
    if (has_failed(rank)) pollers_[rank].minds_time = true;
  }

  void restart() {
    for (Poller& poller : pollers_)
      poller = {.last_failure = poller.last_failure, .site = poller.site, .probed = poller.probed};
  }

 private:
  bool has_failed(Rank rank) const { return (*this)[rank].failures > 0; }

  std::vector<Poller> pollers_;
};

}  // namespace tutti::kernel
