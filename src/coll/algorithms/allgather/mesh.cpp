// The ranks form a mesh of two or three dimensions. Along one axis after another, each sends all
// that it holds to its whole line.
// Dα + (p−1)nβ/p, in D dimensions.

#include "coll/shapes/mesh.hpp"
#include "coll/algorithms/allgather/family.hpp"

namespace tutti::coll {
namespace {

Schedule mesh_allgather(Peers peers, Blocks blocks, Named<int, "dimensions"> dimensions) {
  const Sides sides = dimensions == 2 ? flat_mesh(peers.size()) : cubic_mesh(peers.size());
  int held = 1;
  for (int axis = 0; axis < dimensions; held *= sides[axis++]) {
    const Peers line = peers.line(sides[axis], held);
    const int start = (peers.me() / held - line.me()) * held;
    const Shares theirs(line.size(), [&](int first, int last) {
      return blocks.range(start + first * held, start + last * held);
    });
    const Spread spread{.order = axis == 2 ? Order::ahead : Order::ascending,
                        .pace = Pace::in_turn};
    co_yield exchange_with_all(line, repeated(theirs[line.me()], line.size()), theirs, spread);
  }
}

}  // namespace

void add_allgather_mesh(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "mesh",
      .run = mesh_allgather,
      .idea = "A direct allgather along each axis of a mesh in turn.",
      .cost = "Dα + fnβ, in D dimensions",
      .parameters = {parameter::integer("dimensions", 2, 2, 3, "of the mesh")},
  });
}

}  // namespace tutti::coll
