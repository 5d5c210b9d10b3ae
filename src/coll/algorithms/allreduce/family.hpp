#pragma once

#include "coll/algorithms/common.hpp"

namespace tutti::coll {

// Reduces the `operands` in their order. Every rank brackets them alike, so all round alike.
inline Schedule reduce_locally(Blocks operands, Buffer result) {
  co_yield copy(operands[operands.size() - 1], result);
  for (int index = operands.size() - 2; index >= 0; --index)
    co_yield combine(operands[index], result);
}

// Peer 0's `data` becomes the reduction of everyone's.
inline Schedule reduce_in_place(Part reduce, Peers peers, Buffer data) {
  if (peers.size() == 1) co_return;
  Buffer total;
  if (peers.me() == 0) total = co_yield scratch(data.count);
  co_yield reduce(peers, data, total);
  if (peers.me() == 0) co_yield copy(total, data);
}

// Each peer's own block becomes the reduction of everyone's block of that number.
inline Schedule reduce_scatter_in_place(Part reduce_scatter, Peers peers, Blocks blocks) {
  const Buffer total = co_yield scratch(blocks[peers.me()].count);
  co_yield reduce_scatter(peers, blocks, total);
  co_yield copy(total, blocks[peers.me()]);
}

}  // namespace tutti::coll
