#pragma once

#include <optional>

#include "coll/language/call.hpp"
#include "exec/executor.hpp"
#include "exec/members.hpp"
#include "exec/message_strand.hpp"
#include "exec/workspace.hpp"

namespace tutti::exec {

// How one collective's messages are addressed.
struct Channel {
  // So many collectives can be under way on a communicator, each with a tag for each lane.
  static constexpr std::int32_t sequences = (1 << 30) / coll::Strand::lanes;

  const Members* members = nullptr;
  kernel::ContextId context = 0;
  std::int32_t sequence = 0;
  bool control = false;
};

// A message that was longer than its receiver expected: the ranks' arguments disagree.
struct Truncation {
  int source = 0;
  std::uint64_t sent = 0;
  std::uint64_t room = 0;
};

// One rank's part in one collective, on the kernel.
class Run {
 public:
  // Without operands, only time passes.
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
