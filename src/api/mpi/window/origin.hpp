#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "api/mpi/datatype/message_buffer.hpp"
#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/origin_buffers.hpp"

namespace tutti::mpi {

// A command with all that goes with it.
struct RemoteCall {
  int target = 0;
  Command command;
  std::vector<std::int64_t> pattern_words;
  SendBuffer operand;
  ReceiveBuffer result;
  kernel::Packing of_operand;
  kernel::Packing of_result;

  // As the program gave them, for the checks. Those that the call lacks have no type.
  Elements given_operand;
  Elements given_result;
  const Datatype* target_type = nullptr;
};

// A rank as an origin of a window: it issues commands, and keeps count of those without a reply.
class Origin {
 public:
  static constexpr int all_targets = -1;

  // Like a network card's queue, this bounds what a loop without a flush can pile up.
  static constexpr std::int64_t most_unanswered_by_a_target = 1024;

  explicit Origin(Communicator& comm) : channel_(comm) {}
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;

  // If `tracked`, gives a request that completes when the program may use its buffers again, or
  // nothing if it may now.
  std::optional<kernel::RequestId> issue(RemoteCall call, bool tracked = false);

  void wait_for_replies(int target) { wait({target, &Tally::unanswered}); }

  // These also hand the buffers back to the program.
  void complete(int target) { wait_and_give_back({target, &Tally::unanswered}); }
  void complete_locally(int target) { wait_and_give_back({target, &Tally::using_buffers}); }

  OriginBuffers& buffers() { return buffers_; }

 private:
  struct Tally {
    std::int64_t unanswered = 0;
    std::int64_t using_buffers = 0;
  };

  struct Pending final : kernel::ProgressTask {
    Pending(Origin& issuer, RemoteCall& call);
    void resume() override { origin.finish(*this); }
    bool runs_program_code() const override { return result.is_staged(); }

    bool uses_buffers() const { return offer || result.region().bytes > 0; }

    Origin& origin;
    int target;
    SendBuffer operand;
    ReceiveBuffer result;
    kernel::Packing of_result;
    kernel::RequestId reply{};
    std::optional<kernel::RequestId> offer;  // of an operand that is too large to copy
    std::optional<kernel::RequestId> tracker;
    std::list<Pending>::iterator place;
  };

  // A thread that waits until a count has come down.
  struct Waiter {
    int target;
    std::int64_t Tally::*count;
    std::int64_t most = 0;
    kernel::RequestId request{};
  };

  void send(const RemoteCall& call, Pending& pending);
  void finish(Pending& pending);
  void count(const Pending& pending, int change);
  bool is_satisfied(const Waiter& waiter) const;
  void wait(Waiter waiter);
  void wait_and_give_back(const Waiter& waiter);

  WindowChannel channel_;
  std::list<Pending> pending_;
  Tally total_;
  std::unordered_map<int, Tally> by_target_;  // of those that owe a reply
  std::vector<Waiter> waiters_;
  OriginBuffers buffers_;
};

}  // namespace tutti::mpi
