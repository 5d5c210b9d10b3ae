#include "api/mpi/window/origin.hpp"

#include <utility>

namespace tutti::mpi {

Origin::Pending::Pending(Origin& issuer, RemoteCall& call)
    : origin(issuer),
      target(call.target),
      operand(std::move(call.operand)),
      result(std::move(call.result)),
      of_result(call.of_result) {}

std::optional<kernel::RequestId> Origin::issue(RemoteCall call, bool tracked) {
  wait({call.target, &Tally::unanswered, most_unanswered_by_a_target - 1});

  Pending& pending = pending_.emplace_front(*this, call);
  pending.place = pending_.begin();
  send(call, pending);
  count(pending, +1);

  // The target cannot have replied yet, as only one rank runs at a time.
  channel_.port().watch({&pending.reply, 1}, pending.token());
  if (tracked && pending.uses_buffers()) pending.tracker = channel_.port().open();
  return pending.tracker;
}

void Origin::send(const RemoteCall& call, Pending& pending) {
  using Topic = WindowChannel::Topic;
  kernel::Port& port = channel_.port();
  const std::vector<std::int64_t>& words = call.pattern_words;

  if (call.of_operand.bytes > 0) port.charge(call.of_operand.handling());
  pending.reply = channel_.expect(call.target, Topic::reply, pending.result.region());
  channel_.hand_over(call.target, Topic::command, WindowChannel::region_of(&call.command));
  channel_.send(call.target, Topic::request, WindowChannel::ballast(call.command.sent_bytes));
  if (!words.empty()) {
    channel_.hand_over(call.target, Topic::pattern,
                       WindowChannel::region_of(words.data(), std::ssize(words)));
  }
  if (!call.command.operand_follows()) return;

  const kernel::RequestId offer = channel_.offer(
      call.target, Topic::operand, pending.operand.region(), kernel::SendMode::standard);
  if (port.peek(offer)) {
    port.release(offer);
  } else {
    pending.offer = offer;
  }
}

void Origin::finish(Pending& pending) {
  kernel::Port& port = channel_.port();
  pending.result.deliver(port.peek(pending.reply)->bytes);
  if (pending.of_result.bytes > 0) port.charge(pending.of_result.handling());
  port.release(pending.reply);
  if (pending.offer) port.release(*pending.offer);
  if (pending.tracker) port.close(*pending.tracker);
  count(pending, -1);
  pending_.erase(pending.place);

  std::erase_if(waiters_, [&](const Waiter& waiter) {
    if (!is_satisfied(waiter)) return false;
    port.close(waiter.request);
    return true;
  });
}

void Origin::count(const Pending& pending, int change) {
  Tally& of_target = by_target_[pending.target];
  for (Tally* tally : {&total_, &of_target}) {
    tally->unanswered += change;
    if (pending.uses_buffers()) tally->using_buffers += change;
  }
  if (of_target.unanswered == 0) by_target_.erase(pending.target);
}

bool Origin::is_satisfied(const Waiter& waiter) const {
  if (total_.*waiter.count <= waiter.most) return true;
  if (waiter.target == all_targets) return false;
  const auto found = by_target_.find(waiter.target);
  return found == by_target_.end() || found->second.*waiter.count <= waiter.most;
}

void Origin::wait(Waiter waiter) {
  if (is_satisfied(waiter)) return;
  waiter.request = channel_.port().open();
  waiters_.push_back(waiter);
  channel_.port().finish({&waiter.request, 1}, {});
}

// Other threads may begin more accesses during the wait.
void Origin::wait_and_give_back(const Waiter& waiter) {
  const std::uint64_t first_later = buffers_.next_number();
  wait(waiter);
  buffers_.give_back_before(first_later, waiter.target);
}

}  // namespace tutti::mpi
