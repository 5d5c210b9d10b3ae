#include "api/mpi/topology/cartesian.hpp"

#include <climits>

#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/splitting.hpp"

namespace tutti::mpi {
namespace {

int wrapped(std::int64_t coordinate, int size) {
  return static_cast<int>((coordinate % size + size) % size);
}

}  // namespace

Cartesian::Cartesian(std::vector<int> sizes, std::vector<int> periodic, int rank)
    : sizes_(std::move(sizes)), periodic_(std::move(periodic)), rank_(rank) {
  neighbours_.reserve(2 * sizes_.size());
  for (int dimension = 0; dimension < dimensions(); ++dimension) {
    neighbours_.push_back(shifted(dimension, -1));
    neighbours_.push_back(shifted(dimension, 1));
  }
}

std::vector<int> Cartesian::coordinates(int rank) const {
  std::vector<int> result(sizes_.size());
  for (int dimension = dimensions() - 1; dimension >= 0; --dimension) {
    result[dimension] = rank % sizes_[dimension];
    rank /= sizes_[dimension];
  }
  return result;
}

int Cartesian::rank_at(std::span<const int> coordinates) const {
  int rank = 0;
  for (int dimension = 0; dimension < dimensions(); ++dimension) {
    const int size = sizes_[dimension];
    const int coordinate = wrapped(coordinates[dimension], size);
    if (coordinate != coordinates[dimension] && !periodic_[dimension]) {
      fail(ErrorClass::arg, "coords[{}] is {}: that dimension is not periodic, and has 0 to {}",
           dimension, coordinates[dimension], size - 1);
    }
    rank = rank * size + coordinate;
  }
  return rank;
}

int Cartesian::shifted(int dimension, std::int64_t steps) const {
  if (dimension < 0 || dimension >= dimensions()) {
    fail(ErrorClass::arg, "direction is {}: the mesh has {} dimensions", dimension, dimensions());
  }
  int stride = 1;
  for (int faster = dimension + 1; faster < dimensions(); ++faster) {
    stride *= sizes_[faster];
  }
  const int here = rank_ / stride % sizes_[dimension];
  const int there = wrapped(here + steps, sizes_[dimension]);
  if (there != here + steps && !periodic_[dimension]) return proc_null;
  return rank_ + (there - here) * stride;
}

int mesh_size(std::span<const int> sizes) {
  std::int64_t ranks = 1;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] <= 0) fail(ErrorClass::dims, "dims[{}] is {}: it must be at least 1", i, sizes[i]);
    ranks *= sizes[i];
    if (ranks > INT_MAX) fail(ErrorClass::dims, "the mesh has more than {} ranks", INT_MAX);
  }
  return static_cast<int>(ranks);
}

Ref<Communicator> create_cartesian(Communicator& comm, std::span<const int> sizes,
                                   std::span<const int> periodic) {
  Ref<Communicator> mesh = first_ranks(comm, mesh_size(sizes));
  if (mesh) {
    mesh->details().topology =
        make_ref<Cartesian>(std::vector(sizes.begin(), sizes.end()),
                            std::vector(periodic.begin(), periodic.end()), mesh->rank());
  }
  return mesh;
}

Ref<Communicator> slice_cartesian(Communicator& comm, std::span<const int> keep) {
  const auto& whole = topology_of<Cartesian>(comm);
  const std::vector<int> here = whole.coordinates(comm.rank());
  std::vector<int> sizes;
  std::vector<int> periodic;
  int colour = 0;
  for (int dimension = 0; dimension < whole.dimensions(); ++dimension) {
    if (keep[dimension]) {
      sizes.push_back(whole.sizes()[dimension]);
      periodic.push_back(whole.periodic()[dimension]);
    } else {
      colour = colour * whole.sizes()[dimension] + here[dimension];
    }
  }
  Ref<Communicator> slice = split(comm, colour, 0);
  slice->details().topology =
      make_ref<Cartesian>(std::move(sizes), std::move(periodic), slice->rank());
  return slice;
}

}  // namespace tutti::mpi
