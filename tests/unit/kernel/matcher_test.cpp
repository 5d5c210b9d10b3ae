#include "kernel/matcher.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tutti::kernel {
namespace {

bool mpi_matches(const Request& send, const Request& receive) {
  const Envelope& pattern = receive.envelope;
  return send.mailbox == receive.mailbox && send.envelope.context == pattern.context &&
         (pattern.source == any_source || pattern.source == send.envelope.source) &&
         (pattern.tag == any_tag || pattern.tag == send.envelope.tag);
}

RequestId random_request(Requests& requests, RequestKind kind, std::mt19937& random) {
  const RequestId id = requests.create(kind, 0, {});
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Request& request = requests[id];
  request.mailbox = below(2);
  request.envelope = {static_cast<ContextId>(below(2)), below(5), below(5)};
  if (kind == RequestKind::receive && below(4) == 0) request.envelope.source = any_source;
  if (kind == RequestKind::receive && below(4) == 0) request.envelope.tag = any_tag;
  return id;
}

}  // namespace

TEST(Matcher, AgreesWithASearchOfEverythingInOrder) {
  std::mt19937 random(1);
  Agenda agenda;
  Spins spins(agenda);
  Requests requests(agenda, spins);
  Matcher matcher(requests, 2);
  std::vector<RequestId> queued;

  for (int step = 0; step < 20'000; ++step) {
    // Long spells of mostly one kind make the queues grow long, and then empty.
    const bool sends = (step / 250 % 2 == 0) == (random() % 10 > 0);
    const RequestId id =
        random_request(requests, sends ? RequestKind::send : RequestKind::receive, random);
    const Request& request = requests[id];
    const auto expected = std::ranges::find_if(queued, [&](RequestId other_id) {
      const Request& other = requests[other_id];
      if (other.kind == request.kind) return false;
      return sends ? mpi_matches(request, other) : mpi_matches(other, request);
    });

    const RequestId found = sends ? matcher.find_receive(request.mailbox, request.envelope)
                                  : matcher.find_send(request.mailbox, request.envelope);
    ASSERT_EQ(found, expected == queued.end() ? no_request : *expected) << "at step " << step;
    if (found == no_request) {
      matcher.add(id);
      queued.push_back(id);
    } else {
      matcher.remove(found);
      queued.erase(expected);
    }
    for (; step % 3000 == 0 && !queued.empty(); queued.pop_back())
      matcher.remove(queued.back());
  }
}

}  // namespace tutti::kernel
