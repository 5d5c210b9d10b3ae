// Recursive doubling in any radix, or a mixed one: in each round a rank swaps its sum with all that
// differ from it in one digit. Ranks beyond the product of the factors sit out.
// Σ(α + (k−1)n(β+γ)) over the factors k. Generalisation of Recursive Doubling for AllReduce, 2017.

#include <algorithm>
#include <vector>

#include "coll/algorithms/allreduce/family.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/direct.hpp"

namespace tutti::coll {
namespace {

Schedule swap_and_multiply(Peers peers, Buffer data, std::vector<int> factors) {
  const Buffer room = co_yield scratch(std::ranges::max(factors) * data.count);
  int stride = 1;
  for (const int factor : factors) {
    const Peers group = peers.line(factor, stride);
    const Blocks sums = room.cut(factor, data.count);
    co_yield copy(data, sums[group.me()]);
    co_yield exchange_with_all(group, repeated(data, factor), sums, {.order = Order::ahead});
    co_yield reduce_locally(sums, data);
    stride *= factor;
  }
}

Schedule recursive_multiplying_allreduce(Peers peers, Buffer data, Named<int, "k"> k,
                                         Named<Factors, "factors"> given) {
  if (peers.size() == 1) co_return;
  const int radix = std::min<int>(k, peers.size());
  std::vector<int> factors(given.begin(), given.end());
  if (given.empty()) factors.assign(ceil_log(floor_power(peers.size(), radix), radix), radix);
  const auto active = static_cast<int>(product_of(factors, peers.size()));
  const auto shortest_run = static_cast<int>(ceil_div(peers.size(), active));

  const Collapse collapse(peers, active, given.empty() ? radix : shortest_run);
  co_yield collapse.reduce(data);
  if (collapse.takes_part()) co_yield swap_and_multiply(collapse.active(), data, factors);
  co_yield collapse.bcast(data);
}

constexpr Restriction enough_ranks{"at least as many ranks as the product of the factors",
                                   [](const Call& call, const Choice& choice) {
                                     return product_of(choice["factors"].factors,
                                                       call.peers.size()) <= call.peers.size();
                                   }};

}  // namespace

void add_allreduce_recursive_multiplying(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "recursive_multiplying",
      .run = recursive_multiplying_allreduce,
      .idea = "In each round a rank swaps its sum with all that differ from it in one digit.",
      .cost = "Σ(α + (k−1)n(β+γ)) over the factors k",
      .reference = "Generalisation of Recursive Doubling for AllReduce, Parallel Computing, 2017",
      .parameters = {parameter::radix(4),
                     parameter::factors("factors", "a radix for each round, instead of k")},
      .restrictions = {enough_ranks},
      .fallback = "recursive_multiplying",
      .examples = {"factors=2x3", "factors=5x2x2"},
  });
}

}  // namespace tutti::coll
