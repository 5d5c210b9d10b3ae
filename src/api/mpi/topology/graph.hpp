#pragma once

#include <span>
#include <vector>

#include "api/mpi/topology/topology.hpp"

namespace tutti::mpi {

// A graph that every rank knows in full. Node i has the edges from ends[i - 1] up to ends[i].
class Graph final : public Topology {
 public:
  static constexpr const char* constructor = "MPI_Graph_create";

  Graph(std::span<const int> ends, std::span<const int> edges, int rank)
      : ends_(ends.begin(), ends.end()), edges_(edges.begin(), edges.end()), rank_(rank) {}

  Kind kind() const override { return Kind::graph; }
  Neighbours neighbours() const override { return {neighbours_of(rank_), neighbours_of(rank_)}; }

  const std::vector<int>& ends() const { return ends_; }
  const std::vector<int>& edges() const { return edges_; }
  std::span<const int> neighbours_of(int rank) const;

 private:
  std::vector<int> ends_;
  std::vector<int> edges_;
  int rank_;
};

Ref<Communicator> create_graph(Communicator& comm, std::span<const int> ends, const int* edges);

// A graph of which each rank knows its own edges.
class DistributedGraph final : public Topology {
 public:
  static constexpr const char* constructor =
      "MPI_Dist_graph_create or MPI_Dist_graph_create_adjacent";

  struct Edges {
    std::vector<int> ranks;
    std::vector<int> weights;  // empty in a graph without weights
  };

  DistributedGraph(Edges in, Edges out, bool weighted)
      : in_(std::move(in)), out_(std::move(out)), weighted_(weighted) {}

  Kind kind() const override { return Kind::distributed_graph; }
  Neighbours neighbours() const override { return {in_.ranks, out_.ranks}; }

  const Edges& in() const { return in_; }
  const Edges& out() const { return out_; }
  bool weighted() const { return weighted_; }

 private:
  Edges in_;
  Edges out_;
  bool weighted_;
};

// One weight for each edge, or nothing for MPI_UNWEIGHTED.
using Weights = std::optional<const int*>;

Ref<Communicator> create_adjacent_graph(Communicator& comm, std::span<const int> sources,
                                        Weights source_weights, std::span<const int> destinations,
                                        Weights destination_weights);

// Any rank may give any edge: sources[i] has the next degrees[i] destinations.
Ref<Communicator> create_distributed_graph(Communicator& comm, std::span<const int> sources,
                                           std::span<const int> degrees, const int* destinations,
                                           Weights weights);

}  // namespace tutti::mpi
