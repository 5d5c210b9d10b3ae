#include "api/mpi/topology/graph.hpp"

#include "api/mpi/comm/control.hpp"
#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::mpi {
namespace {

struct Edge {
  int source;
  int destination;
  int weight;
};

int checked_node(int node, int nodes) {
  if (node < 0 || node >= nodes) {
    fail(ErrorClass::rank, "there is no rank {} in a graph of {} ranks", node, nodes);
  }
  return node;
}

int checked_weight(Weights weights, std::size_t index) {
  if (!weights) return 0;
  if (!*weights) fail(ErrorClass::arg, "there are edges but no weights: pass MPI_UNWEIGHTED");
  const int weight = (*weights)[index];
  if (weight < 0) fail(ErrorClass::arg, "weight {} is {}: it must be at least 0", index, weight);
  return weight;
}

void check_edges_given(const int* edges) {
  if (!edges) fail(ErrorClass::arg, "the graph has edges, but their array is null");
}

DistributedGraph::Edges checked_edges(const Communicator& comm, std::span<const int> ranks,
                                      Weights weights) {
  DistributedGraph::Edges edges;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    edges.ranks.push_back(checked_node(ranks[i], comm.size()));
    if (weights) edges.weights.push_back(checked_weight(weights, i));
  }
  return edges;
}

void send_edges(const ControlChannel& channel, const std::vector<Edge>& edges, int to) {
  const std::size_t count = edges.size();
  channel.send(std::span(&count, 1), to);
  if (count > 0) channel.send(std::span(edges), to);
}

std::vector<Edge> receive_edges(const ControlChannel& channel, int from) {
  std::size_t count = 0;
  channel.receive(std::span(&count, 1), from);
  std::vector<Edge> edges(count);
  if (count > 0) channel.receive(std::span(edges), from);
  return edges;
}

// Rank 0 collects all the edges, and gives each rank those that touch it.
std::vector<Edge> route_edges(Communicator& comm, const std::vector<Edge>& given) {
  const auto channel = ControlChannel::of_all(comm);
  if (comm.rank() > 0) {
    send_edges(channel, given, 0);
    return receive_edges(channel, 0);
  }
  std::vector<std::vector<Edge>> touching(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    for (const Edge& edge : rank == 0 ? given : receive_edges(channel, rank)) {
      touching[edge.source].push_back(edge);
      if (edge.destination != edge.source) touching[edge.destination].push_back(edge);
    }
  }
  for (int rank = 1; rank < comm.size(); ++rank) {
    send_edges(channel, touching[rank], rank);
  }
  return touching[0];
}

Ref<Communicator> with_distributed_graph(Communicator& comm, DistributedGraph::Edges in,
                                         DistributedGraph::Edges out, bool weighted) {
  Ref<Communicator> graph = duplicate(comm);
  graph->details().topology = make_ref<DistributedGraph>(std::move(in), std::move(out), weighted);
  return graph;
}

}  // namespace

std::span<const int> Graph::neighbours_of(int rank) const {
  const int begin = rank == 0 ? 0 : ends_[rank - 1];
  return std::span(edges_).subspan(begin, ends_[rank] - begin);
}

Ref<Communicator> create_graph(Communicator& comm, std::span<const int> ends, const int* edges) {
  const int nodes = static_cast<int>(ends.size());
  int count = 0;
  for (int node = 0; node < nodes; ++node) {
    if (ends[node] < count) {
      fail(ErrorClass::arg, "index[{}] is {}: it must be at least {}", node, ends[node], count);
    }
    for (; count < ends[node]; ++count) {
      check_edges_given(edges);
      checked_node(edges[count], nodes);
    }
  }
  Ref<Communicator> graph = first_ranks(comm, nodes);
  if (graph)
    graph->details().topology = make_ref<Graph>(ends, std::span(edges, count), graph->rank());
  return graph;
}

Ref<Communicator> create_adjacent_graph(Communicator& comm, std::span<const int> sources,
                                        Weights source_weights, std::span<const int> destinations,
                                        Weights destination_weights) {
  require_intra(comm);
  return with_distributed_graph(comm, checked_edges(comm, sources, source_weights),
                                checked_edges(comm, destinations, destination_weights),
                                source_weights || destination_weights);
}

Ref<Communicator> create_distributed_graph(Communicator& comm, std::span<const int> sources,
                                           std::span<const int> degrees, const int* destinations,
                                           Weights weights) {
  require_intra(comm);
  std::vector<Edge> given;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (degrees[i] < 0) {
      fail(ErrorClass::arg, "degrees[{}] is {}: it must be at least 0", i, degrees[i]);
    }
    for (int edge = 0; edge < degrees[i]; ++edge) {
      check_edges_given(destinations);
      given.push_back({checked_node(sources[i], comm.size()),
                       checked_node(destinations[given.size()], comm.size()),
                       checked_weight(weights, given.size())});
    }
  }

  DistributedGraph::Edges in;
  DistributedGraph::Edges out;
  const auto add = [&](DistributedGraph::Edges& edges, int rank, int weight) {
    edges.ranks.push_back(rank);
    if (weights) edges.weights.push_back(weight);
  };
  for (const Edge& edge : route_edges(comm, given)) {
    if (edge.destination == comm.rank()) add(in, edge.source, edge.weight);
    if (edge.source == comm.rank()) add(out, edge.destination, edge.weight);
  }
  return with_distributed_graph(comm, std::move(in), std::move(out), weights.has_value());
}

}  // namespace tutti::mpi
