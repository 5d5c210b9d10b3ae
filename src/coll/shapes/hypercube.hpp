#pragma once

// Exchanges among the peers whose numbers differ in one digit.

#include "coll/shapes/pattern.hpp"

namespace tutti::coll {

// For a power of `radix` peers. Peer i starts with share i, and the nearest peers swap first. As a
// reduce-scatter it is recursive halving.
Pattern near_first_exchange(Peers peers, Shares shares, int radix = 2);

// The same with the farthest peers first. So that messages stay in one piece, peer i starts with
// the share whose number is reverse_digits(i). As a reduce-scatter in radix 2 it keeps rank order.
Pattern far_first_exchange(Peers peers, Shares shares, int radix = 2);

// A round of recursive doubling among any number of peers. Peers form aligned groups of `width`,
// whose members all have the same `out`, and each group learns the `out` of its sibling, which must
// exist. Where the sibling is cut short, those with a partner in it relay to those without.
Schedule swap_with_sibling(Peers peers, int width, Pieces out, Pieces in);

// Recursive doubling among any number of peers. Peer i starts with share i. It is defined in
// algorithms/allgather/recursive_doubling.cpp.
Schedule doubling_allgather(Peers peers, Shares shares);

}  // namespace tutti::coll
