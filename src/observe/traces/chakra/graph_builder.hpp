#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "observe/traces/chakra/record.hpp"
#include "observe/traces/replayable/graph.hpp"

namespace tutti::chakra {

// Numbers different texts from 0.
class Texts {
 public:
  std::uint32_t number_of(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(text), all.size());
    if (is_new) all.emplace_back(text);
    return entry->second;
  }

  std::vector<std::string> all;

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

// What the files of a trace have in common.
struct Shared {
  Texts node_names;
  Texts group_names;
  std::uint64_t without_peer = 0;  // nodes that communicate, but do not say how
  std::uint64_t on_some_dimensions = 0;
};

// A rank's graph before it has met the others. In a collective, `peer` is the number of its group's
// name; in a send or a receive, `number` is the tag.
struct LoneGraph {
  trace::Graph graph;
  std::vector<DeclaredGroup> groups;
};

// Makes the graph of one file. All throw InputError, and their caller adds the file.
class GraphBuilder {
 public:
  explicit GraphBuilder(Shared& shared) : shared_(shared) {}

  void add(const Record& record);
  LoneGraph finish();

 private:
  using NodeIndex = trace::NodeIndex;
  using Edge = std::pair<NodeIndex, NodeIndex>;

  // What runs its nodes strictly one after another.
  enum class LaneKind : std::uint8_t { none, thread, stream, group };
  using Lane = std::pair<LaneKind, double>;

  void set_communication(const Record& record, trace::Node& node);
  std::vector<Edge> dependencies() const;
  std::vector<NodeIndex> program_order(const std::vector<Edge>& edges) const;
  [[noreturn]] void refuse_cycle(const std::vector<Edge>& edges,
                                 const std::vector<NodeIndex>& awaited) const;

  Shared& shared_;
  std::vector<trace::Node> nodes_;
  std::vector<Lane> lanes_;
  std::vector<std::pair<std::uint64_t, NodeIndex>> waits_;  // for an id, by a node
  std::unordered_map<std::uint64_t, NodeIndex> index_of_;
  std::vector<DeclaredGroup> groups_;
};

}  // namespace tutti::chakra
