#pragma once

#include <span>
#include <vector>

#include "api/mpi/topology/topology.hpp"

namespace tutti::mpi {

// A mesh or torus. The last coordinate varies fastest.
class Cartesian final : public Topology {
 public:
  static constexpr const char* constructor = "MPI_Cart_create or MPI_Cart_sub";

  Cartesian(std::vector<int> sizes, std::vector<int> periodic, int rank);

  Kind kind() const override { return Kind::cartesian; }
  Neighbours neighbours() const override { return {neighbours_, neighbours_, true}; }

  int dimensions() const { return static_cast<int>(sizes_.size()); }
  const std::vector<int>& sizes() const { return sizes_; }
  const std::vector<int>& periodic() const { return periodic_; }

  std::vector<int> coordinates(int rank) const;
  int rank_at(std::span<const int> coordinates) const;

  // The rank that lies `steps` from this one, or proc_null.
  int shifted(int dimension, std::int64_t steps) const;

 private:
  std::vector<int> sizes_;
  std::vector<int> periodic_;
  int rank_;
  std::vector<int> neighbours_;
};

// The number of ranks in a mesh. Fails if there can be no such mesh.
int mesh_size(std::span<const int> sizes);

Ref<Communicator> create_cartesian(Communicator& comm, std::span<const int> sizes,
                                   std::span<const int> periodic);
Ref<Communicator> slice_cartesian(Communicator& comm, std::span<const int> keep);

// MPI_Dims_create: replaces the zeros, with sizes as close to each other as can be.
void balance_dimensions(int ranks, std::span<int> sizes);

}  // namespace tutti::mpi
