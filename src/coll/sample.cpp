#include "coll/sample.hpp"

#include <algorithm>
#include <cmath>

#include "coll/registry/call_size.hpp"

namespace tutti::coll {
namespace {

int largest_divisor_within_root(int number, int degree) {
  int best = 1;
  for (int side = 2; std::pow(side, degree) <= number; ++side) {
    if (number % side == 0) best = side;
  }
  return best;
}

}  // namespace

std::vector<int> sides_of_cube(int ranks) {
  const int shortest = largest_divisor_within_root(ranks, 3);
  const int middle = largest_divisor_within_root(ranks / shortest, 2);
  std::vector<int> sides{ranks / shortest / middle, middle, shortest};
  std::ranges::sort(sides, std::greater());
  return sides;
}

Call sample_call(Collective collective, int ranks, int rank, int root, Count bytes,
                 const Surroundings& surroundings, Count element_bytes) {
  const Traits& traits = traits_of(collective);
  const Count unit = traits.has(Traits::reduces) && bytes % element_bytes == 0 ? element_bytes : 1;
  const auto partners = [&](Area area, Extent extent) -> int {
    if (extent != Extent::each_neighbor) return ranks;
    return std::ssize(area == Area::input ? surroundings.destinations(rank)
                                          : surroundings.sources(rank));
  };
  const auto buffer = [&](Area area, Extent extent) {
    const int blocks = blocks_in(extent, partners(area, extent), rank == root);
    return blocks == 0 ? Blocks{} : Buffer{area, 0, blocks * (bytes / unit)}.split(blocks);
  };
  return {.collective = collective,
          .peers = {ranks, rank},
          .root = traits.has(Traits::rooted) ? root : 0,
          .input = buffer(Area::input, traits.input),
          .output = buffer(Area::output, traits.output),
          .unit_bytes = unit,
          .surroundings = &surroundings};
}

CartesianSurroundings::CartesianSurroundings(Layout layout, std::vector<int> sides, bool periodic)
    : layout_(std::move(layout)), sides_(std::move(sides)), periodic_(periodic) {}

std::vector<int> CartesianSurroundings::sources(int rank) const {
  std::vector<int> neighbors(2 * sides_.size());
  int stride = 1;
  for (int axis = static_cast<int>(sides_.size()) - 1; axis >= 0; --axis) {
    const int side = sides_[axis];
    const int here = rank / stride % side;
    for (const int up : {0, 1}) {
      const int there = here + 2 * up - 1;
      const bool exists = periodic_ || (there >= 0 && there < side);
      neighbors[2 * axis + up] = exists ? rank + (wrap(there, side) - here) * stride : no_neighbor;
    }
    stride *= side;
  }
  return neighbors;
}

}  // namespace tutti::coll
