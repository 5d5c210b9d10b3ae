#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "exec/window/channel.hpp"
#include "exec/window/command.hpp"
#include "kernel/packing.hpp"

namespace tutti::exec {

// A command on its way out.
struct Dispatch {
  int target = 0;
  const WindowCommand& command;
  kernel::Region text;     // all that the target is told, of which `command` is the start
  kernel::Region pattern;  // a description of the target's type that has no room in there
  kernel::Packing of_operand;
  kernel::Packing of_result;
};

// A rank as an origin of a window: it issues commands, and keeps count of those without a reply.
//
// It keeps the `Buffers` of each until then. They give the regions operand() and result(), are told
// to deliver(bytes) the latter, and say whether that runs_program_code().
//
// Nothing here waits: it gives a request to wait for, or none if there is no need.
template <class Buffers>
class WindowOrigin {
 public:
  using Request = std::optional<kernel::RequestId>;

  // Like a network card's queue, this bounds what a loop without a flush can pile up.
  static constexpr std::int64_t most_unanswered_by_a_target = 1024;

  explicit WindowOrigin(const WindowChannel& channel) : channel_(channel) {}
  WindowOrigin(const WindowOrigin&) = delete;
  WindowOrigin& operator=(const WindowOrigin&) = delete;

  // Before each command.
  Request until_room(int target) {
    return until({target, &Tally::unanswered, most_unanswered_by_a_target - 1});
  }

  // If `tracked`, gives a request that completes when the program may use its buffers again.
  Request issue(const Dispatch& dispatch, Buffers buffers, bool tracked) {
    Pending& pending = pending_.emplace_front(*this, dispatch, std::move(buffers));
    pending.place = pending_.begin();
    send(dispatch, pending);
    count(pending, +1);

    // The target cannot have replied yet, as only one rank runs at a time.
    port().watch({&pending.reply, 1}, pending.token());
    if (!tracked) return std::nullopt;
    const kernel::RequestId tracker = port().open();
    if (pending.uses_buffers())
      pending.tracker = tracker;
    else
      port().close(tracker);
    return tracker;
  }

  // Until the commands are answered, or if `local` only those that still use their buffers.
  Request until_flushed(int target, bool local) {
    return until({target, local ? &Tally::using_buffers : &Tally::unanswered});
  }

  bool is_idle() const { return pending_.empty(); }

 private:
  struct Tally {
    std::int64_t unanswered = 0;
    std::int64_t using_buffers = 0;
  };

  struct Pending final : kernel::ProgressTask {
    Pending(WindowOrigin& issuer, const Dispatch& dispatch, Buffers&& own)
        : origin(issuer),
          target(dispatch.target),
          buffers(std::move(own)),
          of_result(dispatch.of_result) {}
    void resume() override { origin.finish(*this); }
    bool runs_program_code() const override { return buffers.runs_program_code(); }

    bool uses_buffers() const { return offer || buffers.result().bytes > 0; }

    WindowOrigin& origin;
    int target;
    Buffers buffers;
    kernel::Packing of_result;
    kernel::RequestId reply{};
    Request offer;  // of an operand that is too large to copy
    Request tracker;
    typename std::list<Pending>::iterator place;
  };

  // A thread that waits until a count has come down.
  struct Waiter {
    int target;
    std::int64_t Tally::*count;
    std::int64_t most = 0;
    kernel::RequestId request{};
  };

  kernel::Port& port() const { return channel_.port(); }

  void send(const Dispatch& dispatch, Pending& pending) {
    using Topic = WindowChannel::Topic;
    const int to = dispatch.target;
    if (dispatch.of_operand.bytes > 0) port().charge(dispatch.of_operand.handling());
    pending.reply = channel_.expect(to, Topic::reply, pending.buffers.result());
    channel_.hand_over(to, Topic::command, dispatch.text);
    channel_.send(to, Topic::request, WindowChannel::ballast(dispatch.command.sent_bytes));
    if (dispatch.pattern.bytes > 0) channel_.hand_over(to, Topic::pattern, dispatch.pattern);
    if (!dispatch.command.operand_follows()) return;

    const kernel::RequestId offer =
        channel_.offer(to, Topic::operand, pending.buffers.operand(), kernel::SendMode::standard);
    if (port().peek(offer))
      port().release(offer);
    else
      pending.offer = offer;
  }

  void finish(Pending& pending) {
    pending.buffers.deliver(port().peek(pending.reply)->bytes);
    if (pending.of_result.bytes > 0) port().charge(pending.of_result.handling());
    port().release(pending.reply);
    if (pending.offer) port().release(*pending.offer);
    if (pending.tracker) port().close(*pending.tracker);
    count(pending, -1);
    pending_.erase(pending.place);

    std::erase_if(waiters_, [&](const Waiter& waiter) {
      if (!is_satisfied(waiter)) return false;
      port().close(waiter.request);
      return true;
    });
  }

  void count(const Pending& pending, int change) {
    Tally& of_target = by_target_[pending.target];
    for (Tally* tally : {&total_, &of_target}) {
      tally->unanswered += change;
      if (pending.uses_buffers()) tally->using_buffers += change;
    }
    if (of_target.unanswered == 0) by_target_.erase(pending.target);
  }

  bool is_satisfied(const Waiter& waiter) const {
    if (total_.*waiter.count <= waiter.most) return true;
    if (waiter.target == all_targets) return false;
    const auto found = by_target_.find(waiter.target);
    return found == by_target_.end() || found->second.*waiter.count <= waiter.most;
  }

  Request until(Waiter waiter) {
    if (is_satisfied(waiter)) return std::nullopt;
    waiter.request = port().open();
    waiters_.push_back(waiter);
    return waiter.request;
  }

  WindowChannel channel_;
  std::list<Pending> pending_;
  Tally total_;
  std::unordered_map<int, Tally> by_target_;  // of those that owe a reply
  std::vector<Waiter> waiters_;
};

}  // namespace tutti::exec
