// A reduce-scatter by recursive halving, then a binomial gather. Every rank reduces one share of
// the vector, so the root receives it once and not q times.
// 2qα + fn(2β+γ). Thakur, Rabenseifner and Gropp, 2005.

#include <algorithm>

#include "coll/algorithms/common.hpp"
#include "coll/shapes/butterfly_tree.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule gather_results(Peers peers, Root root, Collapse collapse, Shares shares, bool redundant);

// The root's `data` become the reduction of everyone's.
Schedule halve_and_gather(Peers peers, Root root, Buffer data, Cut cut, bool in_shares,
                          bool redundant) {
  const Collapse collapse = Collapse::to_power(peers, 2, Collapse::Keeper::first);
  if (in_shares)
    co_yield collapse.reduce_in_shares(data);
  else
    co_yield collapse.reduce(data);

  const Shares shares = divide(data, floor_power_of_two(peers.size()), cut);
  if (collapse.takes_part())
    co_yield reduce_scatter_by(far_first_exchange(collapse.active(), shares));
  co_yield gather_results(peers, root, collapse, shares, redundant);
}

// A binomial gather to the root. A root that has sat out first takes over from rank 0.
Schedule gather_results(Peers peers, Root root, Collapse collapse, Shares shares, bool redundant) {
  const int size = shares.size();
  const int root_run = std::max(root / 2, root - (peers.size() - size));
  const int top = collapse.keeper_of(root_run) == root ? root_run : 0;
  const int replaced = collapse.keeper_of(top);
  if (replaced != root && peers.me() == replaced) co_yield send(shares[0], peers[root]);
  if (replaced != root && peers.me() == root) co_yield receive(shares[0], peers[replaced]);
  if (peers.me() != root && (!collapse.takes_part() || peers.me() == replaced)) co_return;

  const int me = peers.me() == root ? top : collapse.active().me();
  const Peers gatherers = peers.subset(
      size, me, [&](int run) { return run == top ? root.index : collapse.keeper_of(run); });
  co_yield gather_by(far_first_exchange(gatherers, shares), reverse_digits(me ^ top, size),
                     redundant);
}

// Fills `data` with `pattern`, over and over.
Schedule repeat(Buffer pattern, Buffer data) {
  co_yield copy(pattern, data.first(pattern.count));
  for (Count filled = pattern.count; filled < data.count; filled *= 2) {
    const Count more = std::min(filled, data.count - filled);
    co_yield copy(data.first(more), data.slice(filled, more));
  }
}

Schedule rabenseifner_reduce(Peers peers, Root root, Buffer input, Buffer output,
                             Named<Cut, "cut"> cut, Named<bool, "fold"> in_shares,
                             Named<bool, "gather"> redundant, Named<bool, "short"> padded) {
  const Count length =
      padded && !input.empty() ? std::max<Count>(input.count, peers.size()) : input.count;
  Buffer data = output;
  if (data.count != length) data = co_yield scratch(length);
  co_yield repeat(input, data);
  co_yield halve_and_gather(peers, root, data, cut, in_shares, redundant);
  if (peers.me() == root) co_yield copy(data.first(input.count), output);
}

}  // namespace

void add_reduce_rabenseifner(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "rabenseifner",
      .run = rabenseifner_reduce,
      .idea = "Recursive halving leaves each rank a share of the result, and a binomial tree "
              "gathers the shares.",
      .cost = "2qα + fn(2β+γ)",
      .reference = paper::mpich,
      .parameters = {parameter::cut(),
                     parameter::choice("fold", {"whole", "shared"},
                                       "how ranks that sit out hand over"),
                     parameter::choice("gather", {"tree", "redundant"},
                                       "whether ranks go on sending after their shares have left"),
                     parameter::choice("short", {"kept", "padded"},
                                       "whether a vector is padded to one element for each rank")},
  });
}

}  // namespace tutti::coll
