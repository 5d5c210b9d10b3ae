// An up-sweep and a down-sweep, pipelined, on one binary tree or two complementary ones.
// ≈ 2(h+S)(α + 2nδ/S). Sanders, Speck and Träff, 2009.

#include "coll/algorithms/scan/family.hpp"

namespace tutti::coll {
namespace {

// A rank's links in a tree that has the ranks in order. `before` and `after` are the parent, where
// its subtree has ranks on that side: nothing else is worth a message.
struct InOrderLinks {
  InOrderLinks(const Tree& tree, int size) {
    for (const Peer& child : tree.children)
      (child < tree.me ? left : right) = child;
    const int first = tree.me + tree.subtree.offset;
    if (first > 0) before = tree.parent;
    if (first + tree.subtree.length < size) after = tree.parent;
  }

  std::optional<Peer> left, right, before, after;
};

// `lower` ends as the total of the ranks below this one, and `through` grows by it from the input.
Schedule scan_in_tree(InOrderLinks links, Blocks lower, Blocks through) {
  const Buffer room = co_yield scratch(through[0].count);
  for (int s = 0; s < through.size(); ++s) {
    const Buffer inbox = room.first(through[s].count);
    if (links.left) {
      co_yield receive(lower[s], *links.left);
      co_yield combine(lower[s], through[s], Side::left);
    }
    if (links.after && links.right) {
      co_yield receive(inbox, *links.right);
      co_yield combine(through[s], inbox, Side::left);
    }
    if (links.after) co_yield send(links.right ? inbox : through[s], *links.after);
  }
  for (int s = 0; s < through.size(); ++s) {
    const Buffer inbox = links.left ? room.first(through[s].count) : lower[s];
    if (links.before) {
      co_yield receive(inbox, *links.before);
      co_yield combine(inbox, through[s], Side::left);
    }
    if (links.before && links.left) {
      co_yield combine(inbox, lower[s], Side::left);
      co_yield post(send(inbox, *links.left));
    }
    if (links.right) co_yield post(send(through[s], *links.right));
    co_yield wait_all();
  }
}

Schedule in_order_tree_scan(Peers peers, Buffer input, Buffer output, Context context,
                            Named<int, "trees"> trees, Named<Count, "segment"> segment) {
  const Buffer spare = co_yield scratch(input.count);
  const Blocks lower = (is_inclusive(context) ? spare : output).split(trees);
  const Blocks through = (is_inclusive(context) ? output : spare).split(trees);
  co_yield copy(input, through.whole());

  const std::array<Tree, 2> shapes = double_binary_trees(peers);
  std::vector<Schedule> parts;
  parts.reserve(trees);
  for (int t = 0; t < trees; ++t)
    parts.push_back(scan_in_tree({shapes[t], peers.size()}, segments_of(lower[t], segment),
                                 segments_of(through[t], segment)));
  co_yield together(parts);
}

}  // namespace

void add_scan_in_order_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "in_order_tree",
      .run = in_order_tree_scan,
      .idea = "Subtrees' totals flow up a binary tree that has the ranks in order, and the total "
              "of all before a subtree flows down.",
      .cost = "≈ 2(h+S)(α + 2nδ/S)",
      .reference = paper::two_trees,
      .parameters = {parameter::integer("trees", 2, 1, 2,
                                        "two complementary trees take half of the vector each"),
                     parameter::segment(64 << 10)},
  });
}

}  // namespace tutti::coll
