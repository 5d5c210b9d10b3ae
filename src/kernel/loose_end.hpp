#pragma once

#include <cstdint>

#include "kernel/requests.hpp"

namespace tutti::kernel {

// A request or a probe that is not over and done with, for those who explain a run that is stuck.
struct LooseEnd {
  enum class Waiter : std::uint8_t { nobody, task, gpu, program };

  Rank rank = 0;
  RequestKind kind = RequestKind::receive;  // a probe counts as a receive
  Envelope envelope;
  Rank peer = unknown_rank;  // of a message that has not met its match
  std::uint64_t bytes = 0;
  CallSite site;
  Waiter waiter = Waiter::nobody;
  bool unmatched = false;
  bool complete = false;
  bool held = false;  // its rank has not released it

  bool is_of_collective() const { return envelope.context == collective_context(envelope.context); }
};

}  // namespace tutti::kernel
