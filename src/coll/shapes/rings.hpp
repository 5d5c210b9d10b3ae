#pragma once

// Patterns in which every rank does the same, turned round the ring. They take any number of peers,
// and peer i starts with share i. Each is defined in the algorithm of its name: bruck_pattern() in
// algorithms/allgather/bruck.cpp.

#include "coll/shapes/pattern.hpp"

namespace tutti::coll {

// p - 1 rounds, in which the newest share goes to the neighbour `direction` (1 or -1) ahead.
Pattern ring_pattern(Peers peers, Shares shares, int direction = 1);

// A ring reduce-scatter that leaves the `operands` as they are, and keeps its next receive posted.
// `result` may be this rank's own operand.
Schedule ring_reduce_scatter(Peers peers, Shares operands, Pieces result);

// In round s, all that is held goes to the peers j·radix^s behind, for j = 1 … radix - 1.
Pattern bruck_pattern(Peers peers, Shares shares, int radix = 2);

// Bruck's pattern with the circulant skips for distances, so that no round is lopsided.
Pattern circulant_pattern(Peers peers, Shares shares);

// A binomial tree from every peer, longest hop first. The trees move together while a message has
// at most `most_shares`, and then take their subtrees in turn. With no limit, this is Sparbit.
Pattern pat_pattern(Peers peers, Shares shares, int most_shares);

}  // namespace tutti::coll
