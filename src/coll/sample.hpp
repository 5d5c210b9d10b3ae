#pragma once

// Calls that no program makes, for benchmarks and the verifier.

#include <vector>

#include "coll/language/call.hpp"
#include "coll/language/layout.hpp"

namespace tutti::coll {

// `bytes` is the count times the type's size, as the call takes it; the v and w forms get equal
// blocks. A reduction has a built-in operation on elements of `element_bytes`, or of one byte if
// those do not divide `bytes`.
Call sample_call(Collective collective, int ranks, int rank, int root, Count bytes,
                 const Surroundings& surroundings, Count element_bytes = 4);

// Of a mesh that is as near to a cube as the number allows, the longest first.
std::vector<int> sides_of_cube(int ranks);

// Ranks with a Cartesian topology. The last coordinate changes fastest, as in MPI.
class CartesianSurroundings : public Surroundings {
 public:
  CartesianSurroundings(Layout layout, std::vector<int> sides, bool periodic);

  const Layout& layout() const override { return layout_; }
  bool knows_whole_graph() const override { return true; }
  bool is_cartesian() const override { return true; }
  std::vector<int> sources(int rank) const override;
  std::vector<int> destinations(int rank) const override { return sources(rank); }

 private:
  Layout layout_;
  std::vector<int> sides_;
  bool periodic_;
};

}  // namespace tutti::coll
