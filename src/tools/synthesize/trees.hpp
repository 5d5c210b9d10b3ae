#pragma once

// The first half of a synthesis: which way each chunk takes.

#include "tools/synthesize/overlay.hpp"

namespace tutti::tools::synthesis {

// A parent comes before its children.
struct Branch {
  static constexpr int root = -1;

  EdgeId edge;
  int parent = root;
  float urgency = 0;  // the lower, the sooner; 0 unless the way of finding it says so
};

using Tree = std::vector<Branch>;

// A tree to grow, which reaches every rank from this one.
struct Seed {
  int root;
  const Neighbors* neighbors;
};

// Grows each tree where the others have left most room, so that the busiest resource gets as little
// as can be. A higher `haste` gives shallower trees. Throws InputError if a rank cannot be reached.
std::vector<Tree> pack_trees(const Overlay& overlay, std::span<const Seed> seeds,
                             double chunk_bytes, double haste);

// As TACOS does (Won et al., arXiv 2304.05301): round after round, every edge that is free takes a
// chunk that its far end lacks. All seeds have the same neighbours. Throws the same.
std::vector<Tree> flood_trees(const Overlay& overlay, std::span<const Seed> seeds,
                              double chunk_bytes, double round_seconds);

// For each pair of ranks, a route of its own or a way through other ranks, as a tree with one leaf.
std::vector<Tree> pack_paths(Overlay& overlay, std::span<const std::pair<int, int>> pairs,
                             double chunk_bytes, double haste);

[[noreturn]] void refuse_unreachable();

}  // namespace tutti::tools::synthesis
