#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/slab.hpp"
#include "kernel/agenda.hpp"
#include "kernel/observer.hpp"
#include "kernel/request_list.hpp"
#include "kernel/spins.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::kernel {

enum class RequestKind : std::uint8_t { send, receive, task };

struct Request {
  static constexpr std::uint32_t unwatched = ~std::uint32_t{0};

  Region data;  // a matched receive's `bytes` are those sent
  union {
    std::uint64_t padding = 0;  // of a send
    std::uint64_t place;        // of a receive in the matcher's index: older ones have lower places
    sim::Time arrival;          // of the data of a receive, or of an early transfer
  };
  Envelope envelope;  // a matched receive's is the sender's
  Rank owner = 0;
  Rank mailbox = 0;  // the rank that receives

  // A send that leaves before its match has a request for its transfer, until it is matched.
  RequestId early_transfer = no_request;

  // Completes together with this one: a receive follows an early transfer, and a send that waits
  // follows its receive.
  RequestId follower = no_request;

  ListLinks queue;
  std::uint32_t watch = unwatched;
  RequestKind kind = RequestKind::task;
  std::uint8_t uncached = 0;  // of a send: the per cent of its data that no cache holds
  bool queued : 1 = false;    // waits for its match
  bool complete : 1 = false;
  bool between_nodes : 1 = false;  // known only in models that charge for calls
  bool released : 1 = false;       // its owner has given it up
  bool buffered : 1 = false;       // the data are the kernel's copy
  bool cancelled : 1 = false;
  bool instant : 1 = false;
  bool stored : 1 = false;
  bool on_gpus : 1 = false;
  bool held : 1 = false;    // queued, but not in the matcher: its owner is still busy
  bool unseen : 1 = false;  // likewise: a send that has yet to reach its receiver
  union {
    Signature signature = 0;  // of a send, or of a receive that has met one
    Rank from;                // of a receive until then
    std::uint32_t parcel;     // of an early transfer: what its Transport calls it
  };
  CallSite site;

  std::uint64_t size() const { return data.bytes + padding; }  // of a send, on the wire
  bool crosses_network() const { return !instant && !stored; }
  bool is_spent() const { return released && complete && !queued; }

  Outcome outcome() const {
    return {envelope.source, envelope.tag, data.bytes, cancelled, signature};
  }
};

// The life of requests, and the ranks that wait for them.
class Requests {
 public:
  Requests(Agenda& agenda, Spins& spins) : agenda_(agenda), spins_(spins) {}

  Request& operator[](RequestId id) { return requests_[static_cast<std::uint32_t>(id)]; }
  const Request& operator[](RequestId id) const {
    return requests_[static_cast<std::uint32_t>(id)];
  }

  RequestId create(RequestKind kind, Rank owner, CallSite site) {
    const RequestId id{requests_.acquire()};
    (*this)[id] = {.owner = owner, .kind = kind, .site = site};
    return id;
  }

  void complete(RequestId id);

  // A probe of this rank may now find something new.
  void tell_arrival(Rank rank) { spins_.tell_news(rank); }

  Observers& observers() { return observers_; }

  // Frees a request once neither its owner nor the kernel has any use for it.
  void free_if_spent(RequestId id) {
    if ((*this)[id].is_spent()) requests_.release(static_cast<std::uint32_t>(id));
  }

  // Makes `turn` ready once all are complete. False if they are now.
  bool watch_all(std::span<const RequestId> ids, Turn turn);

  // Makes `turn` ready once one of these pending requests is complete. Then unwatch() them.
  void watch_any(std::span<const RequestId> ids, Turn turn);
  void unwatch(std::span<const RequestId> ids);

  // Those that their owners or the kernel still have a use for.
  std::vector<RequestId> in_use() const;

  // The turn that waits for it, or null.
  const Turn* watcher(const Request& request) const {
    return request.watch == Request::unwatched ? nullptr : &watches_[request.watch].turn;
  }

  // Too many for the cache, so that it pays to fetch ahead.
  bool are_many() const { return requests_.extent() > 3000; }

  // The two steps to the task that waits for it.
  void prefetch_watch(const Request& request) const {
    if (request.watch != Request::unwatched) prefetch(watches_[request.watch]);
  }
  void prefetch_task(const Request& request) const {
    if (const Turn* const turn = watcher(request)) ProgressTask::prefetch_around(turn->token);
  }

 private:
  struct Watch {
    Turn turn;
    std::size_t missing = 0;   // completions until the turn comes
    std::size_t watching = 0;  // requests that still point here
  };

  void tell_completion(RequestId id) const;
  void detach(Request& request);

  Agenda& agenda_;
  Spins& spins_;
  Observers observers_;
  Slab<Request> requests_;
  Slab<Watch> watches_;
};

}  // namespace tutti::kernel
