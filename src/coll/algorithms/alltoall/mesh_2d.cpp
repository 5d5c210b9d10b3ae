// Each rank sends its whole buffer along its row. It then has all that the row sends to its column,
// and passes each rank of the column its share. Of a whole buffer only the blocks for the
// receiver's column are ever read, so the rest travels as padding.
// 2α + (Y−1)nβ + (1−1/X)nβ, for X rows of Y.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/mesh.hpp"

namespace tutti::coll {
namespace {

Schedule mesh_2d_alltoall(Peers peers, Blocks input, Blocks output) {
  const Sides sides = flat_mesh(peers.size());
  const int row = sides[0], column = sides[1];
  const Buffer room = co_yield scratch(input.count());
  const Blocks from_row = room.split(peers.size());
  co_yield transpose_axis(peers, row, 1, input, from_row,
                          {.pace = Pace::in_turn, .padded_to = input.count()});
  co_yield transpose_axis(peers, column, row, from_row, output, {.pace = Pace::in_turn});
}

}  // namespace

void add_alltoall_mesh_2d(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "mesh_2d",
      .run = mesh_2d_alltoall,
      .idea = "Whole buffers are gathered along the rows of a mesh, then blocks are exchanged "
              "along its columns.",
      .cost = "2α + (Y−1)nβ + (1−1/X)nβ, for X rows of Y",
      .note = [](int ranks, const Choice&) { return describe_mesh(flat_mesh(ranks)); },
  });
}

}  // namespace tutti::coll
