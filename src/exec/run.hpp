#pragma once

#include <optional>

#include "coll/language/call.hpp"
#include "exec/channel.hpp"
#include "exec/executor.hpp"
#include "exec/message_strand.hpp"
#include "exec/workspace.hpp"

namespace tutti::exec {

// A message that was longer than its receiver expected: the ranks' arguments disagree.
struct Truncation {
  int source = 0;
  std::uint64_t sent = 0;
  std::uint64_t room = 0;
};

// One rank's part in one collective, on the kernel.
class Run {
 public:
  // Without operands, only time passes. On GPUs, the schedule begins once its kernel has started.
  Run(Executor& executor, const coll::Call& call, coll::Schedule schedule, const Channel& channel,
      const Operands* operands);

  // Runs it as a progress task of the rank. The request completes at its end.
  kernel::RequestId start();

  bool ended() const { return ended_; }
  const std::optional<Truncation>& truncation() const { return truncation_; }

 private:
  friend class MessageStrand;

  void advance();

  Executor& executor_;
  kernel::Port& port_;
  Channel channel_;
  std::uint64_t footprint_;  // of the caller's buffers, which decides what caches hold
  int rank_;
  bool calls_user_op_;
  bool ended_ = false;
  kernel::RequestId request_{};
  std::optional<Truncation> truncation_;
  Workspace workspace_;
  MessageStrand strand_;
};

}  // namespace tutti::exec
