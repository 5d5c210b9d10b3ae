#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scenario/scenario.hpp"

namespace tutti::tools::synthesis {

using EdgeId = std::uint32_t;

// What a message takes of a link, a memory domain, a core or a connection.
struct Load {
  std::uint32_t resource;
  float seconds_per_byte;
};

// The way of a message from one rank to another.
struct Edge {
  int from;
  int to;
  bool reduces;  // whether the receiver then combines it
  float latency;
  float pace;  // seconds for a byte, if nothing else is on the way
  std::vector<Load> loads;
};

// What it takes to plan and simulate a message, in messages over a single link.
inline double work_for(const Edge& edge) {
  return std::max(1.0, 0.5 * static_cast<double>(edge.loads.size()));
}

// For each rank, the edges by which a tree can grow from it.
struct Neighbors {
  bool inwards = false;  // then data go from the leaves to the root, and are reduced
  std::vector<std::vector<EdgeId>> edges;
  std::size_t count = 0;
  double usual_pace = 0;

  int far_end(const Edge& edge) const { return inwards ? edge.from : edge.to; }
};

// The ranks of a scenario, joined by the paths that its network gives their messages.
class Overlay {
 public:
  // `footprint` is the bytes of a rank's buffers, which decide what its cache holds.
  Overlay(const scenario::Scenario& scenario, std::uint64_t footprint);
  ~Overlay();

  int ranks() const { return ranks_; }
  std::size_t resources() const;
  std::size_t edges() const { return edges_.size(); }
  const Edge& operator[](EdgeId id) const { return edges_[id]; }

  // Nothing if there is no route.
  std::optional<EdgeId> between(int from, int to, bool reduces = false);

  // The routes that pass no other rank's node. Of many that are alike, only some.
  Neighbors neighbors(bool inwards);

 private:
  struct Paths;

  std::vector<int> senders_to(int rank);

  int ranks_;
  std::unique_ptr<Paths> paths_;
  std::deque<Edge> edges_;
  std::vector<EdgeId> known_;  // by the two ranks, and whether it reduces
};

}  // namespace tutti::tools::synthesis
