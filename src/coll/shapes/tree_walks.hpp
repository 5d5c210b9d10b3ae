#pragma once

// The ways data move along a tree: whole or divided, down or up.

#include "coll/language/schedule.hpp"
#include "coll/shapes/tree.hpp"

namespace tutti::coll {

// Whether a rank waits for each of several messages before it starts the next.
enum class Pace : std::uint8_t { in_turn, at_once };

// Whether a message without data is sent all the same.
enum class Empty : std::uint8_t { sent, skipped };

// How a vector is pipelined through a tree.
struct Flow {
  Count segment = 0;                           // units in a message; 0 for the whole vector
  Pace pace = Pace::in_turn;                   // of the sends to the children
  int window = pace == Pace::in_turn ? 1 : 2;  // receives that a rank keeps posted
};

// Segments of `length` units, of which there is at least one. A length of 0 leaves the data whole.
Blocks segments_of(Buffer data, Count length);

// Every rank gets the top's `data`.
Schedule broadcast_down(Tree tree, Buffer data, Flow flow = {});

// The top gets the reduction of everyone's `own` in `total`. Other ranks work in theirs, or pass an
// empty one. The two may be the same. Children before this rank are combined on the left.
Schedule reduce_up(Tree tree, Buffer own, Buffer total, Flow flow = {});

// For trees of arcs. A rank's `blocks` cover at least its subtree, with its own at `mine`. Every
// rank gets those of its subtree from the top.
Schedule scatter_down(Tree tree, Blocks blocks, int mine, Pace pace, Empty empty = Empty::sent);

// The reverse: every rank has its own block, and gets those of its subtree.
Schedule gather_up(Tree tree, Blocks blocks, int mine, Pace pace);

// The same where only the top has blocks, one for each peer, and any other rank just its own.
Schedule scatter_from_top(Tree tree, Blocks input, Buffer output, Pace pace);
Schedule gather_to_top(Tree tree, Buffer input, Blocks output, Pace pace);

// From peer 0, in place, where all peers have room for all blocks.
inline Schedule binomial_scatter(const Peers& peers, Blocks blocks, Empty empty = Empty::sent) {
  return scatter_down(binomial_tree(peers), std::move(blocks), peers.me(), Pace::in_turn, empty);
}

}  // namespace tutti::coll
