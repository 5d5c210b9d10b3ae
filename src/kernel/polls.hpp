#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "kernel/agenda.hpp"
#include "kernel/protocol.hpp"

namespace tutti::kernel {

enum class Poll : std::uint8_t { test, test_any, probe };

// What a poll looks for.
struct PollTarget {
  Poll kind = Poll::test;
  std::span<const RequestId> requests;  // of a test
  Envelope pattern;                     // of a probe
  bool blocking = false;                // a probe that looks again until it finds a message
};

// Polling as in SMPI. Each failure makes the next poll of its kind take longer, whichever rank
// makes it, so a long wait needs few events.
class GrowingPolls {
 public:
  GrowingPolls(Agenda& agenda, const Protocol& protocol) : agenda_(agenda), protocol_(protocol) {}

  void begin(Rank rank, Poll kind, sim::Time delay) {
    const sim::Time cost = cost_of(kind);
    if (rank >= std::ssize(spent_)) spent_.resize(rank + 1);
    spent_[rank] += std::min(cost, sim::horizon);
    agenda_.wake_after(rank, delay + cost);
  }

  void end(Poll kind, bool found) {
    const bool grows = protocol_.polls_grow || kind == Poll::test_any;
    failures(kind) = found || !grows ? 0 : failures(kind) + 1;
  }

  // Programs that use windows poll only to keep MPI going, and may never succeed. Their polls must
  // not grow without end, while other ranks spin on an atomic.
  void forget_failures() { failures_ = {}; }

  // A blocking probe is a loop of polls. It must not keep a deadlocked run going, so when only such
  // loops are left, each one that fails rests until another has succeeded.
  void retry_blocking(Rank rank, bool others_are_active) {
    if (others_are_active || agenda_.sleepers() > blocking_) return begin_blocking(rank);
    resting_.push_back(rank);
  }

  void begin_blocking(Rank rank, sim::Time delay = 0) {
    ++blocking_;
    agenda_.wake_after(rank, delay + cost_of(Poll::probe));
  }

  void end_blocking(bool found) {
    --blocking_;
    end(Poll::probe, found);
    if (!found) return;
    for (const Rank rank : resting_)
      begin_blocking(rank);
    resting_.clear();
  }

  // The most time that the polls of one rank have taken.
  sim::Time most_spent() const { return spent_.empty() ? 0 : std::ranges::max(spent_); }

 private:
  std::int64_t& failures(Poll kind) { return failures_[static_cast<std::size_t>(kind)]; }

  sim::Time cost_of(Poll kind) {
    return (failures(kind) + 1) *
           (kind == Poll::probe ? protocol_.probe_cost : protocol_.poll_cost);
  }

  Agenda& agenda_;
  const Protocol& protocol_;
  std::array<std::int64_t, 3> failures_{};
  Rank blocking_ = 0;
  std::vector<Rank> resting_;
  std::vector<sim::Time> spent_;
};

}  // namespace tutti::kernel
