#pragma once

#include <vector>

#include "kernel/absences.hpp"
#include "kernel/matcher.hpp"

namespace tutti::kernel {

// How a message crosses the network: see SingleTransfer and EagerRendezvous. A request, its
// `ticket`, names the message from `start` until `advance` gives it back.
class Transport {
 public:
  enum class Timing : std::uint8_t {
    after_match,       // the message leaves when it meets its receive
    at_once,           // it leaves now, and a receive can meet it now
    match_on_arrival,  // it leaves now, but a receive can meet it only once it has arrived
  };

  virtual ~Transport() = default;

  virtual Timing timing_of(const Request& send) const = 0;
  virtual void start(RequestId ticket, const Request& send, bool matched) = 0;

  // As Network::advance, but for whole messages. `seen` gets the sends that can now be matched.
  virtual sim::Time advance(sim::Time limit, std::vector<std::uint32_t>& arrived,
                            std::vector<RequestId>& seen) = 0;

  bool is_busy() const { return moving_ > 0; }

  // Whether the data wait for the receiver's answer, even if the message starts before its match.
  virtual bool is_rendezvous(const Request& /*send*/) const { return false; }

  // A message that started before its match has met its receive, or never will. `withdraw` gives
  // true if the ticket is free at once.
  virtual void accept(RequestId /*ticket*/) {}
  virtual bool withdraw(RequestId /*ticket*/) { return false; }

  // The rank probes, or receives from any source, so it can tell in which order messages arrive.
  virtual void order_by_arrival(Rank /*mailbox*/) {}
  virtual void await_arrival(RequestId /*send*/) {}

  // Null if messages make progress while their ranks are outside MPI.
  virtual Absences* absences() { return nullptr; }

  // Sends the next thing that waited for the rank to call MPI. Gives its ticket, or no_request.
  virtual RequestId catch_up(Rank /*rank*/) { return no_request; }

  // Whether it matters that the rank reads its connections, the tickets of the messages that wait
  // for that, and the reading.
  virtual bool awaits_reading(Rank /*rank*/) const { return false; }
  virtual std::vector<RequestId> unread(Rank /*rank*/) const { return {}; }
  virtual void read(Rank /*rank*/) {}

  // The tickets of messages that are still on their way, but no longer need their senders. The
  // caller empties it after `advance` and `catch_up`.
  std::vector<RequestId>& handed_over() { return handed_over_; }

 protected:
  std::vector<RequestId> handed_over_;
  std::size_t moving_ = 0;  // messages on their way, except those that wait for their receive
};

}  // namespace tutti::kernel
