// The ranks form a mesh, and blocks travel along one axis after another. Each rank of a line gets
// only the blocks whose destination has its coordinate.
// Σ(α + (1−1/d)nβ) over the sides d.

#include "coll/shapes/mesh.hpp"
#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Sides sides_of_mesh(const Peers& peers, const Context& context, Factors dims) {
  if (dims.empty() && peers.is_whole()) dims = context.layout().torus();
  return dims.empty() ? flat_mesh(peers.size()) : Sides(dims.begin(), dims.end());
}

Schedule mesh_alltoall(Peers peers, Blocks input, Blocks output, Context context,
                       Named<Factors, "dims"> dims) {
  const Sides sides = sides_of_mesh(peers, context, dims);
  const Buffer room = co_yield scratch(input.count());
  Blocks held = input;
  int stride = 1;
  for (std::size_t axis = 0; axis < sides.size(); stride *= sides[axis++]) {
    // The two places take turns, so that the last phase fills the output.
    const Blocks next = (sides.size() - axis) % 2 == 1 ? output : room.split(peers.size());
    co_yield transpose_axis(peers, sides[axis], stride, held, next, {.order = Order::ahead});
    held = next;
  }
}

}  // namespace

void add_alltoall_mesh(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "mesh",
      .run = mesh_alltoall,
      .idea = "Blocks travel along one axis of a mesh after another; by default the platform's "
              "torus, or a square.",
      .cost = "Σ(α + (1−1/d)nβ) over the sides d",
      .parameters = {parameter::dims()},
      .restrictions = {needs::fitting_dims},
      .fallback = "mesh",
      .examples = {"dims=2x3", "dims=3x2x2", "dims=2x2x2x2"},
  });
}

}  // namespace tutti::coll
