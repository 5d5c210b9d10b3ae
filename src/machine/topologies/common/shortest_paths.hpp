#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace tutti::machine {

using MemberId = std::uint32_t;

// The shortest chains of edges in a directed graph. A chain is sought from both of its ends, which
// visits few edges. A member that has cost as much that way as a search of the whole graph gets a
// tree of all its chains. Safe to use from several threads.
class ShortestPaths {
 public:
  // Which of two equally short chains wins.
  enum class Ties : std::uint8_t {
    floyd,     // as in Floyd and Warshall's algorithm, with the relays in order of their ids
    dijkstra,  // as in Dijkstra's, with the members in order of their first mention in an edge
  };

  struct Edge {
    MemberId from;
    MemberId to;
    std::uint64_t length;  // at least 1
  };

  using EdgeId = std::uint32_t;

  ShortestPaths(std::size_t members, std::vector<Edge> edges, Ties ties);
  ~ShortestPaths();

  // The edges in order, or none if there is no way. From a member to itself, the shortest cycle.
  std::vector<EdgeId> find(MemberId from, MemberId to) const;

  // How many edges the searches so far have looked at.
  std::uint64_t work() const;

 private:
  class Search;
  using Tree = std::vector<EdgeId>;  // by member: the last edge of the chain to it

  const Tree& tree_towards(MemberId from, MemberId to) const;

  mutable std::mutex mutex_;
  std::unique_ptr<Search> search_;
  mutable std::vector<std::uint64_t> spent_;  // by source: its work since it last had no tree
  mutable std::vector<Tree> trees_;           // by source; mostly empty
  mutable std::size_t kept_ = 0;              // entries in all the trees
};

}  // namespace tutti::machine
