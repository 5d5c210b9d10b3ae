// The linear exchange with a limit on what is in flight. Distance d is the receive from r+d and the
// send to r−d; once the window is full, a batch of distances must end before as many more start.
// ⌈(p−1)/w⌉α + (p−1)nβ/p. Thakur, Rabenseifner and Gropp, 2005.

#include <algorithm>
#include <deque>

#include "coll/algorithms/alltoall/family.hpp"

namespace tutti::coll {
namespace {

struct Transfer {
  int distance;
  Ticket ticket;
};

Schedule windowed_alltoall(Peers peers, Blocks input, Blocks output, Named<int, "window"> window,
                           Named<int, "batch"> asked_batch, Named<Empty, "empty"> empty) {
  const int batch = asked_batch == 0 ? int{window} : std::min<int>(asked_batch, window);
  std::deque<Transfer> in_flight;
  co_yield copy(input[peers.me()], output[peers.me()]);
  for (int distance = 1; distance < peers.size(); ++distance) {
    const int must_have_ended = distance < window ? 0 : ((distance - window) / batch + 1) * batch;
    for (; !in_flight.empty() && in_flight.front().distance < must_have_ended;
         in_flight.pop_front())
      co_yield wait(in_flight.front().ticket);

    const Peer from = peers.ahead(distance), to = peers.behind(distance);
    if (empty == Empty::sent || !output[from].empty()) {
      const Ticket ticket = co_yield post(receive(output[from], from));
      in_flight.push_back({distance, ticket});
    }
    if (empty == Empty::sent || !input[to].empty()) {
      const Ticket ticket = co_yield post(send(input[to], to));
      in_flight.push_back({distance, ticket});
    }
  }
  co_yield wait_all();
}

}  // namespace

void add_alltoall_windowed(Registry& registry) {
  registry.add({
      .collectives = all_alltoalls(),
      .name = "windowed",
      .run = windowed_alltoall,
      .idea = "At most w transfers each way are in flight, with ranks ever farther round the ring.",
      .cost = "⌈(p−1)/w⌉α + fnβ",
      .reference = paper::mpich,
      .parameters = {parameter::integer("window", 32, 1, 1 << 30,
                                        "w, counting the rank's own block"),
                     parameter::integer(
                         "batch", 0, 0, 1 << 30,
                         "how many end before more start: 1 slides the window, and 0 is all"),
                     parameter::empty_blocks(Empty::skipped)},
  });
}

}  // namespace tutti::coll
