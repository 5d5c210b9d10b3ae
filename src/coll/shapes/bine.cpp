#include <algorithm>

#include "coll/shapes/swing.hpp"
#include "coll/shapes/tree.hpp"

namespace tutti::coll {
namespace {

// The last digits of v's code in base -2.
unsigned negabinary(int v) {
  constexpr unsigned odd_digits = 0xAAAAAAAA;
  return (static_cast<unsigned>(v) + odd_digits) ^ odd_digits;
}

// The distance to the partner in a step: 1, -1, 3, -5, 11 ... for even v, the opposite for odd v.
int bine_distance(int v, int step) {
  const int power = step % 2 == 0 ? -(2 << step) : 2 << step;
  return (v % 2 == 0 ? 1 : -1) * (1 - power) / 3;
}

// The tree on a power of two of peers. Children are numbered without going round the ring.
Tree bine_tree_of_power(int size, int v) {
  Tree tree{v};
  int steps = ceil_log2(size);
  if (v > 0) {
    // A rank receives in the step that flips the run of equal digits that ends its code.
    const unsigned code = negabinary(v);
    steps = std::min(steps, std::countr_zero(code % 2 == 0 ? code : ~code)) - 1;
    tree.parent = Peer{v + bine_distance(v, steps)};
  }
  for (int step = 0; step < steps; ++step) {
    const int length = 1 << step;
    const bool upwards = step % 2 == v % 2;
    const int offset = tree.subtree.offset + (upwards ? length : -length);
    tree.children.push_back({{v + bine_distance(v, step)}, {offset, length}});
    tree.subtree = {std::min(offset, tree.subtree.offset), 2 * length};
  }
  std::ranges::reverse(tree.children);
  return tree;
}

}  // namespace

Tree bine_tree(const Peers& peers) {
  const int me = peers.me();
  const int core = floor_power_of_two(peers.size());
  const int pairs = peers.size() - core;  // of which only the even peer is in the core
  if (me < 2 * pairs && me % 2 == 1) return {me, peers.behind(1)};

  const int v = me < 2 * pairs ? me / 2 : me - pairs;
  const auto distance_to = [&](int member) {
    const int inside = wrap(member, core);
    return (member - inside) / core * peers.size() + inside + std::min(inside, pairs) - me;
  };
  const auto widened = [&](Arc arc) {
    const int offset = distance_to(v + arc.offset);
    return Arc{offset, distance_to(v + arc.offset + arc.length) - offset};
  };

  Tree tree = bine_tree_of_power(core, v);
  tree.me = me;
  tree.subtree = widened(tree.subtree);
  if (tree.parent) tree.parent = peers.ahead(distance_to(*tree.parent));
  for (Child& child : tree.children)
    child = {peers.ahead(distance_to(child)), widened(child.subtree)};
  if (me < 2 * pairs) tree.children.push_back({peers.ahead(1), {1, 1}});
  return tree;
}

Pattern bine_pattern(Peers peers, Shares shares, Swing swing) {
  const int position = swing.position(peers.me());
  return {peers.me(), swing.steps(), [=](int done, Round& round) {
            const Peer partner = peers[swing.partner(peers.me(), swing.steps() - 1 - done)];
            const int held = 1 << done;
            const int mine = position / held * held;
            round.send(shares.arc(mine, held), partner);
            round.receive(shares.arc(mine ^ held, held), partner);
          }};
}

}  // namespace tutti::coll
