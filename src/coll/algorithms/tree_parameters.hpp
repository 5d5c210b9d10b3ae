#pragma once

// Parameters that the rooted collectives have in common.

#include "coll/registry/algorithm.hpp"
#include "coll/shapes/tree_walks.hpp"

namespace tutti::coll::parameter {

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

}  // namespace tutti::coll::parameter
