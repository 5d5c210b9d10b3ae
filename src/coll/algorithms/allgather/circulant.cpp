// Bruck's algorithm with the distances 1, …, ⌈p/4⌉, ⌈p/2⌉. Every round about doubles what is held,
// whatever the number of ranks.
// ⌈log2 p⌉α + (p−1)nβ/p. Träff, 2024.

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/circulant_broadcast.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {

Pattern circulant_pattern(Peers peers, Shares shares) {
  const std::vector<int> skips = circulant_skips(peers.size());
  return {peers.me(), ceil_log2(peers.size()), [=](int step, Round& round) {
            const int skip = skips[step];
            const int length = skips[step + 1] - skip;
            round.send(shares.arc(peers.me(), length), peers.behind(skip));
            round.receive(shares.arc(peers.me() + skip, length), peers.ahead(skip));
          }};
}

namespace {

Schedule circulant_allgather(Peers peers, Blocks blocks) {
  return allgather_by(circulant_pattern(peers, blocks));
}

}  // namespace

void add_allgather_circulant(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "circulant",
      .run = circulant_allgather,
      .idea = "Bruck's algorithm with distances that come from halving p.",
      .cost = "qα + fnβ",
      .reference = paper::circulant,
  });
}

}  // namespace tutti::coll
