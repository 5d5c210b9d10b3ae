#pragma once

// The messages of one window.
//
// The kernel starts a transfer only when it meets its receive, and a target cannot know what is
// coming. So an origin first hands over a command, which takes no time, and the target then posts
// the receive of the request that does. When that has arrived, the target takes the operand from
// where it lies, acts, and sends a reply:
//
//     origin                      target
//       command    (no time)  ->    expects the request
//       request    (timed)    ->    waits for the origin's earlier commands
//       pattern, operand      ->    takes those that the command has no room for, and acts
//                  (timed)    <-    reply

#include <cstdint>

#include "exec/members.hpp"
#include "kernel/port.hpp"

namespace tutti::exec {

class WindowChannel {
 public:
  // Below the tags of collectives. Each kind is matched in the order of sending.
  enum class Topic : std::int32_t {
    command = kernel::standing_tag,
    request = command - 1,
    pattern = command - 2,
    operand = command - 3,
    reply = command - 4,
    posted = command - 5,
    completed = command - 6,
  };

  // Whether a message with this tag belongs to a command, and not to an epoch.
  static bool is_of_access(std::int32_t tag) {
    return Topic{tag} <= Topic::command && Topic{tag} >= Topic::reply;
  }

  WindowChannel(kernel::Port& port, kernel::ContextId context, const Members& members, int me)
      : port_(port), members_(members), context_(kernel::collective_context(context)), me_(me) {}

  kernel::Port& port() const { return port_; }

  // It costs its time, and the run's totals count it unless it is empty.
  void send(int to, Topic topic, const kernel::Region& data = {}) const {
    kernel::Send message = message_to(to, topic, data);
    message.mode = kernel::SendMode::buffered;
    message.control = data.bytes == 0;
    message.offloaded = topic == Topic::reply;
    port().release(port().post(message));
  }

  // These take no time. What is offered stays in place until its request is complete.
  kernel::RequestId offer(int to, Topic topic, const kernel::Region& data,
                          kernel::SendMode mode) const {
    kernel::Send message = message_to(to, topic, data);
    message.mode = mode;
    message.control = true;
    message.instant = true;
    message.offloaded = true;
    return port().post(message);
  }
  void hand_over(int to, Topic topic, const kernel::Region& data) const {
    port().release(offer(to, topic, data, kernel::SendMode::buffered));
  }

  // Of what has been offered already.
  void take(int from, Topic topic, const kernel::Region& room) const {
    port().release(expect(from, topic, room));
  }

  kernel::RequestId expect(int from, Topic topic, const kernel::Region& room = {}) const {
    return port().post(
        kernel::Receive{.envelope = envelope(from, topic),
                        .data = room,
                        .from = from >= 0 ? members_.world_rank(from) : kernel::unknown_rank,
                        .offloaded = true});
  }

  template <class T>
  static kernel::Region region_of(const T* first, std::int64_t count = 1) {
    return {reinterpret_cast<kernel::Address>(first), count * sizeof(T)};
  }

  // It costs as much as so many bytes, but carries none.
  static kernel::Region ballast(std::int64_t bytes) {
    return {.bytes = static_cast<std::uint64_t>(bytes)};
  }

 private:
  kernel::Envelope envelope(int source, Topic topic) const {
    return {context_, source, static_cast<std::int32_t>(topic)};
  }

  kernel::Send message_to(int to, Topic topic, const kernel::Region& data) const {
    return {.to = members_.world_rank(to), .envelope = envelope(me_, topic), .data = data};
  }

  kernel::Port& port_;
  const Members& members_;
  kernel::ContextId context_;
  int me_;
};

}  // namespace tutti::exec
