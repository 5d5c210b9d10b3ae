// Parallel aggregated trees: Sparbit's rounds until a message has A blocks, and then A subtrees
// side by side, one edge at a time. No message outgrows a buffer of fixed size.
// at most (log2 A + 2p/A)α + (p−1)nβ/p. Jeaugey, 2025.

#include <algorithm>

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

// Sends `distance` ahead the shares that lie `first`, `first` + `stride` … behind.
struct Hop {
  int distance;
  int first;
  int stride;
};

// Edge number `edge` of a binomial tree on `width` ranks, depth first and longest hop first.
Hop depth_first_hop(int width, int edge) {
  Hop hop{width / 2, 0, width};
  for (; edge > 0; hop.distance /= 2) {
    const bool below = edge < hop.distance;
    if (below) hop.first += hop.distance;
    edge -= below ? 1 : hop.distance;
  }
  return hop;
}

Schedule pat_allgather(Peers peers, Blocks blocks, Named<int, "aggregation"> aggregation) {
  return allgather_by(pat_pattern(peers, blocks, aggregation));
}

}  // namespace

Pattern pat_pattern(Peers peers, Shares shares, int most_shares) {
  const int span = ceil_power_of_two(peers.size());
  const int subtrees = std::min(floor_power_of_two(most_shares), span);
  const int joint_rounds = ceil_log2(subtrees);
  const int width = span / subtrees;
  return {peers.me(), joint_rounds + width - 1, [=](int step, Round& round) {
            const Hop hop = step < joint_rounds ? Hop{span >> (step + 1), 0, span >> step}
                                                : depth_first_hop(width, step - joint_rounds);
            if (hop.first + hop.distance >= peers.size()) return;
            Pieces out, in;
            for (int back = hop.first; back + hop.distance < peers.size(); back += hop.stride) {
              out += shares[peers.behind(back)];
              in += shares[peers.behind(back + hop.distance)];
            }
            round.send(std::move(out), peers.ahead(hop.distance));
            round.receive(std::move(in), peers.behind(hop.distance));
          }};
}

void add_allgather_pat(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "pat",
      .run = pat_allgather,
      .idea =
          "Binomial trees from every rank, longest hop first, with at most A blocks in a message.",
      .cost = "at most (log2 A + 2p/A)α + fnβ",
      .reference = paper::pat,
      .parameters = {parameter::aggregation()},
  });
}

}  // namespace tutti::coll
