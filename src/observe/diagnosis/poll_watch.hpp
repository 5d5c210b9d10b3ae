#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/kernel.hpp"

namespace tutti::observe {

// Decides when a run does nothing but poll for what will never come. Nothing can prove that, so it
// wants a lot of evidence: see docs/debugging.md.
class PollWatch {
 public:
  // `limit` is in real seconds without a message; 0 for none.
  PollWatch(kernel::Kernel& kernel, double limit) : kernel_(kernel), limit_(limit) {}

  // Call about ten times a real second. Once it is true, `suspected_at` has a value.
  bool finds_endless(const std::vector<bool>& ended);

  double quiet_seconds() const { return quiet_seconds_; }

  // Every rank that polls has done so since.
  sim::Time suspected_at() const { return suspected_at_.value_or(0); }

 private:
  void restart();
  bool all_poll_in_vain(const std::vector<bool>& ended) const;
  bool polls_in_vain(const kernel::Poller& poller) const;

  kernel::Kernel& kernel_;
  double limit_;
  std::uint64_t messages_ = 0;
  sim::Time quiet_since_ = 0;
  double quiet_seconds_ = 0;
  std::optional<sim::Time> suspected_at_;
};

}  // namespace tutti::observe
