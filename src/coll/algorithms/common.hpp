#pragma once

// What the built-in algorithms share: the language, trees and patterns, the papers, and the
// parameters that several of them have.

#include <algorithm>
#include <numeric>

#include "coll/algorithms/papers.hpp"
#include "coll/registry/algorithm.hpp"
#include "coll/shapes/pattern.hpp"
#include "coll/shapes/tree_walks.hpp"

namespace tutti::coll {

// Whether an algorithm works in the caller's buffers, or in a copy as some libraries do.
enum class Buffers { direct, staged };

namespace parameter {

// A `Buffers`.
inline Parameter buffers() {
  return choice("buffers", {"direct", "staged"}, "whether it works in a copy of the whole vector");
}

// A `Pace`.
inline Parameter pace(Pace usual) {
  Parameter pace = choice("pace", {"in_turn", "at_once"},
                          "whether a rank finishes each message before it starts the next");
  pace.usual = static_cast<int>(usual);
  return pace;
}

// An `Empty`.
inline Parameter empty() {
  return choice("empty", {"sent", "skipped"}, "what becomes of messages without data");
}

// An `int`.
inline Parameter chains() {
  return integer("chains", 1, 1, 1 << 30, "how many chains hang from the root");
}

// A `bool`, true for strided_kary_tree().
inline Parameter siblings() {
  return choice("siblings", {"adjacent", "strided"},
                "whether siblings are consecutive ranks, or a level's width apart");
}

// A `bool`, true for depth_first_knomial_tree().
inline Parameter numbering() {
  return choice("numbering", {"digits", "depth_first"},
                "whether the largest subtree has the highest ranks or the lowest");
}

// An `Order`.
inline Parameter send_order() {
  return choice("order", {"ascending", "ahead", "behind"},
                "whether a rank sends to 0, 1, 2 …, to r+1, r+2 … or to r−1, r−2 …");
}

// An `Empty`.
inline Parameter empty_blocks(Empty usual) {
  Parameter empty = choice("empty", {"sent", "skipped"}, "what becomes of empty blocks");
  empty.usual = static_cast<int>(usual);
  return empty;
}

// A `Cut`.
inline Parameter cut() {
  return choice("cut", {"even", "long_last", "short_last", "halves"},
                "where the elements go that are left over when the vector is divided");
}

// An `int`, for pat_pattern().
inline Parameter aggregation() {
  return integer("aggregation", 8, 1, 1 << 30,
                 "the most blocks in a message, rounded down to a power of two");
}

// `Factors`.
inline Parameter dims() {
  return factors("dims", "the sides, the fastest-changing coordinate first");
}

}  // namespace parameter

// Too large a product is given as one more than `limit`.
inline Count product_of(Factors factors, int limit) {
  return std::accumulate(factors.begin(), factors.end(), Count{1}, [=](Count product, int factor) {
    return std::min(product * factor, Count{limit} + 1);
  });
}

namespace needs {

inline constexpr Restriction fitting_dims{
    "dims whose product is the number of ranks", [](const Call& call, const Choice& choice) {
      const Factors dims = choice["dims"].factors;
      return dims.empty() || product_of(dims, call.peers.size()) == call.peers.size();
    }};

}  // namespace needs

}  // namespace tutti::coll
