#include "api/mpi/collective/surroundings.hpp"

#include <algorithm>

#include "api/mpi/process.hpp"
#include "api/mpi/topology/cartesian.hpp"
#include "api/mpi/topology/graph.hpp"
#include "exec/executor.hpp"

namespace tutti::mpi {
namespace {

std::vector<int> as_neighbors(std::span<const int> ranks) {
  std::vector<int> neighbors(ranks.begin(), ranks.end());
  std::ranges::replace(neighbors, proc_null, coll::Surroundings::no_neighbor);
  return neighbors;
}

// In a mesh or a graph, edges go both ways.
std::vector<int> neighbors_of_another(const Topology& topology, int rank) {
  if (const auto* mesh = dynamic_cast<const Cartesian*>(&topology))
    return as_neighbors(Cartesian(mesh->sizes(), mesh->periodic(), rank).neighbours().sources);
  return as_neighbors(dynamic_cast<const Graph&>(topology).neighbours_of(rank));
}

}  // namespace

const coll::Layout& CommunicatorSurroundings::layout() const {
  const Group& group = *comm_.group();
  if (!group.layout) {
    std::vector<kernel::Rank> members(group.size());
    for (int rank = 0; rank < group.size(); ++rank)
      members[rank] = group.world_rank(rank);
    const exec::Executor& executor = comm_.process().job().executor();
    group.layout = std::make_shared<const coll::Layout>(executor.lay_out(members));
  }
  return *group.layout;
}

bool CommunicatorSurroundings::knows_whole_graph() const {
  return comm_.topology() && comm_.topology()->kind() != Topology::Kind::distributed_graph;
}

bool CommunicatorSurroundings::is_cartesian() const {
  return comm_.topology() && comm_.topology()->kind() == Topology::Kind::cartesian;
}

std::vector<int> CommunicatorSurroundings::sources(int rank) const {
  if (rank == comm_.rank()) return as_neighbors(neighbours(comm_).sources);
  return neighbors_of_another(*comm_.topology(), rank);
}

std::vector<int> CommunicatorSurroundings::destinations(int rank) const {
  if (rank == comm_.rank()) return as_neighbors(neighbours(comm_).destinations);
  return neighbors_of_another(*comm_.topology(), rank);
}

}  // namespace tutti::mpi
