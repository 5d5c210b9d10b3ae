#pragma once

// A trace in which a rank's work is a graph and not a sequence, so that its parts overlap.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "coll/language/call.hpp"
#include "observe/traces/replayable/action.hpp"

namespace tutti::trace {

using NodeIndex = std::uint32_t;

struct Node {
  enum Kind : std::uint8_t { work, send, receive, collective };

  // Work that the trace has put in no order takes turns on a unit of its rank.
  enum Unit : std::uint8_t { cpu, gpu, memory, no_unit };

  std::uint64_t id = 0;  // in its file
  double seconds = 0;    // as recorded. Work without any is timed by its flops and bytes
  double flops = 0;
  std::int64_t bytes = 0;  // of a collective: the rank's input
  std::uint32_t name = 0;

  std::int32_t peer = 0;     // a rank; for a collective, its group
  std::uint32_t number = 0;  // the peer's node; for a collective, how many its group has had before

  Kind kind = work;
  Unit unit = no_unit;
  coll::Collective operation = coll::Collective::barrier;
  bool on_cpu = false;
  bool is_received_early = false;  // its message does not wait until the receiver gets to this node
};

// One rank's nodes. Each stands after all that it waits for.
struct Graph {
  std::string path;
  std::vector<Node> nodes;
  std::vector<NodeIndex> successors;
  std::vector<std::size_t> first_successor;  // of each node, and one more

  std::span<const NodeIndex> successors_of(NodeIndex node) const {
    return std::span(successors)
        .subspan(first_successor[node], first_successor[node + 1] - first_successor[node]);
  }
};

struct ProcessGroup {
  std::string name;
  Group members;
};

struct Graphs {
  kernel::Rank ranks = 0;
  std::vector<Graph> graphs;  // one for each rank, or one that all play
  std::vector<ProcessGroup> groups;
  std::vector<std::string> names;  // of nodes
  std::vector<std::string> notes;  // on what a replay cannot do as the trace says

  const Graph& of(kernel::Rank rank) const { return graphs[graphs.size() == 1 ? 0 : rank]; }

  // "node 7 'aten::mm'"
  std::string show(const Node& node) const;

  // "an allreduce of 1 MiB in group '2'", "a send to rank 3"
  std::string describe(const Node& node) const;
};

}  // namespace tutti::trace
