#include "observe/traces/chakra/graph_builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <queue>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::chakra {
namespace {

using trace::Node;

constexpr std::size_t most_nodes = 1 << 28;

// By comm_type. Chakra gives a reduce-scatter no list of sizes, so its blocks are equal.
constexpr std::array operations{
    coll::Collective::allreduce,
    coll::Collective::reduce,
    coll::Collective::allgather,
    coll::Collective::gather,
    coll::Collective::scatter,
    coll::Collective::bcast,
    coll::Collective::alltoall,
    coll::Collective::reduce_scatter_block,
    coll::Collective::reduce_scatter_block,
    coll::Collective::barrier,
};

// 0 if the node does not have it.
double attribute(const Record& record, std::string_view name, std::optional<double> value,
                 double most) {
  if (!value || (*value >= 0 && *value <= most)) return value.value_or(0);
  throw InputError("node {} has the {} {}, which must be from 0 to {}", record.id, name, *value,
                   most);
}

std::int64_t whole(const Record& record, std::string_view name, std::optional<double> value,
                   std::int64_t most) {
  return static_cast<std::int64_t>(attribute(record, name, value, static_cast<double>(most)));
}

void link(trace::Graph& graph, std::size_t nodes, const auto& edges) {
  graph.first_successor.assign(nodes + 1, 0);
  for (const auto& [from, to] : edges)
    ++graph.first_successor[from];
  std::partial_sum(graph.first_successor.begin(), graph.first_successor.end(),
                   graph.first_successor.begin());
  graph.successors.resize(edges.size());
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge)
    graph.successors[--graph.first_successor[edge->first]] = edge->second;
}

}  // namespace

void GraphBuilder::add(const Record& record) {
  const auto index = static_cast<NodeIndex>(nodes_.size());
  if (index == most_nodes) throw InputError("a rank may have at most {} nodes", most_nodes);
  if (!index_of_.emplace(record.id, index).second)
    throw InputError("two nodes have the id {}", record.id);
  if (record.type > static_cast<std::uint64_t>(NodeType::collective))
    throw InputError("node {} has the type {}, and Chakra's end at 7", record.id, record.type);
  const auto type = static_cast<NodeType>(record.type);

  Node node{.id = record.id,
            .name = shared_.node_names.number_of(record.name),
            .on_cpu = record.is_cpu_op.value_or(0) != 0};
  if (type >= NodeType::load) {
    node.seconds = static_cast<double>(record.microseconds) * 1e-6;
    node.flops = attribute(record, "num_ops", record.num_ops, 1e30);
    node.bytes = whole(record, "tensor_size", record.tensor_size, trace::max_bytes);
  }
  if (type >= NodeType::send) set_communication(record, node);
  if (type == NodeType::metadata || record.name.find("process_group:init") != record.name.npos)
    std::ranges::move(read_groups(record.input_values), std::back_inserter(groups_));

  // Older converters give a kernel's stream as its thread.
  const std::optional<double> lane = !node.on_cpu && record.stream ? record.stream : record.tid;
  if (lane && std::isfinite(*lane))
    lanes_.emplace_back(node.on_cpu ? LaneKind::thread : LaneKind::stream, *lane);
  else if (node.kind == Node::collective)
    lanes_.emplace_back(LaneKind::group, node.peer);
  else
    lanes_.emplace_back(LaneKind::none, 0);
  if (lanes_.back().first == LaneKind::none) {
    node.is_received_early = node.kind == Node::receive;
    if (type == NodeType::compute) node.unit = node.on_cpu ? Node::cpu : Node::gpu;
    if (type == NodeType::load || type == NodeType::store) node.unit = Node::memory;
  }
  nodes_.push_back(node);

  for (const std::uint64_t id : record.data_dependencies)
    waits_.emplace_back(id, index);
  // In a recorded thread the control dependency is the caller, which may well end later.
  if (record.tid) return;
  for (const std::uint64_t id : record.control_dependencies)
    waits_.emplace_back(id, index);
}

void GraphBuilder::set_communication(const Record& record, Node& node) {
  const auto type = static_cast<NodeType>(record.type);
  const bool sends = type == NodeType::send;
  const std::optional<double> peer = sends ? record.comm_dst : record.comm_src;
  if (type == NodeType::collective ? !record.comm_type : !peer) {
    // On the CPU, it is only the call that launches the real one.
    shared_.without_peer += node.on_cpu ? 0 : 1;
    node.bytes = 0;
    return;
  }
  if (record.comm_size) node.bytes = whole(record, "comm_size", record.comm_size, trace::max_bytes);
  if (type == NodeType::collective) {
    node.kind = Node::collective;
    node.operation =
        operations[whole(record, "comm_type", record.comm_type, operations.size() - 1)];
    node.peer = static_cast<std::int32_t>(shared_.group_names.number_of(record.pg_name));
    shared_.on_some_dimensions += record.skips_a_dimension ? 1 : 0;
  } else {
    node.kind = sends ? Node::send : Node::receive;
    node.peer = static_cast<std::int32_t>(
        whole(record, sends ? "comm_dst" : "comm_src", peer, trace::max_int));
    // Writers give a tag a sign, or none.
    const double tag = record.comm_tag.value_or(0);
    node.number = whole(record, "comm_tag", tag < 0 ? tag + 0x1p32 : tag, UINT32_MAX);
  }
}

std::vector<GraphBuilder::Edge> GraphBuilder::dependencies() const {
  std::vector<Edge> edges;
  edges.reserve(waits_.size() + nodes_.size());
  for (const auto& [id, waiter] : waits_) {
    const auto awaited = index_of_.find(id);
    if (awaited == index_of_.end()) {
      throw InputError("node {} {} can never start: it depends on node {}, which is not there",
                       nodes_[waiter].id, quote(shared_.node_names.all[nodes_[waiter].name]), id);
    }
    edges.emplace_back(awaited->second, waiter);
  }
  return edges;
}

// By id, as far as the dependencies allow. That is the order in which a program has issued them.
std::vector<trace::NodeIndex> GraphBuilder::program_order(const std::vector<Edge>& edges) const {
  trace::Graph graph;
  link(graph, nodes_.size(), edges);
  std::vector<NodeIndex> awaited(nodes_.size());
  for (const auto& [from, to] : edges)
    ++awaited[to];

  using Ready = std::pair<std::uint64_t, NodeIndex>;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready;
  for (NodeIndex node = 0; node < nodes_.size(); ++node) {
    if (awaited[node] == 0) ready.emplace(nodes_[node].id, node);
  }
  std::vector<NodeIndex> order;
  while (!ready.empty()) {
    order.push_back(ready.top().second);
    ready.pop();
    for (const NodeIndex next : graph.successors_of(order.back())) {
      if (--awaited[next] == 0) ready.emplace(nodes_[next].id, next);
    }
  }
  if (order.size() < nodes_.size()) refuse_cycle(edges, awaited);
  return order;
}

// Each node that is left waits for another such, so going back from any of them ends in a cycle.
void GraphBuilder::refuse_cycle(const std::vector<Edge>& edges,
                                const std::vector<NodeIndex>& awaited) const {
  std::vector<NodeIndex> before(nodes_.size());
  NodeIndex start = 0;
  for (const auto& [from, to] : edges) {
    if (awaited[from] > 0) before[start = to] = from;
  }
  for (std::size_t step = 0; step < nodes_.size(); ++step)
    start = before[start];

  constexpr int most_shown = 12;
  std::string cycle = fmt::format("node {} {}", nodes_[start].id,
                                  quote(shared_.node_names.all[nodes_[start].name]));
  NodeIndex node = start;
  for (int shown = 0; shown == 0 || (node != start && shown < most_shown); ++shown) {
    node = before[node];
    cycle += fmt::format("{} waits for {}", shown == 0 ? "" : ", which", nodes_[node].id);
  }
  throw InputError("the dependencies form a cycle: {}{}", cycle, node == start ? "" : ", ...");
}

// A lane becomes dependencies too: each of its nodes waits for the one before.
LoneGraph GraphBuilder::finish() {
  std::vector<Edge> edges = dependencies();
  LoneGraph lone{.groups = std::move(groups_)};
  lone.graph.nodes.reserve(nodes_.size());
  std::vector<NodeIndex> place(nodes_.size());
  std::map<Lane, NodeIndex> last_in;
  for (const NodeIndex node : program_order(edges)) {
    place[node] = lone.graph.nodes.size();
    lone.graph.nodes.push_back(nodes_[node]);
    if (lanes_[node].first == LaneKind::none) continue;
    const auto [last, is_first] = last_in.try_emplace(lanes_[node], node);
    if (!is_first) edges.emplace_back(std::exchange(last->second, node), node);
  }
  for (Edge& edge : edges)
    edge = {place[edge.first], place[edge.second]};
  link(lone.graph, nodes_.size(), edges);
  return lone;
}

}  // namespace tutti::chakra
