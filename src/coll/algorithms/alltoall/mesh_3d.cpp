// Whole buffers are gathered along the rows and then the columns of a square plane. A rank then has
// all that its plane sends to the ranks above and below it, and passes each its share. The parts of
// a buffer that the receiver will not pass on travel as padding.
// 3α + (X²−1)nβ + (1−1/Z)nβ, for Z planes of X × X.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/mesh.hpp"

namespace tutti::coll {
namespace {

Schedule mesh_3d_alltoall(Peers peers, Blocks input, Blocks output) {
  const Sides sides = cubic_mesh(peers.size());
  const int side = sides[0], planes = sides[2];
  const Buffer room = co_yield scratch(input.count());
  const Blocks from_plane = room.split(peers.size());
  co_yield transpose_axis(peers, side, 1, input, output,
                          {.pace = Pace::in_turn, .padded_to = input.count()});
  co_yield transpose_axis(peers, side, side, output, from_plane,
                          {.pace = Pace::in_turn, .padded_to = side * input.count()});
  co_yield transpose_axis(peers, planes, side * side, from_plane, output,
                          {.order = Order::ahead, .pace = Pace::in_turn});
}

}  // namespace

void add_alltoall_mesh_3d(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "mesh_3d",
      .run = mesh_3d_alltoall,
      .idea = "Whole buffers are gathered within the planes of a mesh, then blocks are exchanged "
              "between planes.",
      .cost = "3α + (X²−1)nβ + (1−1/Z)nβ, for Z planes of X × X",
      .note = [](int ranks, const Choice&) { return describe_mesh(cubic_mesh(ranks)); },
  });
}

}  // namespace tutti::coll
