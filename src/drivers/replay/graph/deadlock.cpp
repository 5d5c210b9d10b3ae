#include "drivers/replay/graph/deadlock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace tutti::drivers {
namespace {

struct Spot {
  kernel::Rank rank = 0;
  trace::NodeIndex node = 0;

  bool operator==(const Spot&) const = default;
};

// A node that has not started, and the one under way that it waits for.
struct Obstacle {
  Spot late;
  Spot stuck;
};

std::optional<Obstacle> obstacle_to(const trace::Graphs& trace, const GraphDriver& driver,
                                    Spot late) {
  const trace::Graph& graph = trace.of(late.rank);
  std::vector<std::optional<trace::NodeIndex>> held_up_by(graph.nodes.size());
  for (const trace::NodeIndex stuck : driver.under_way(late.rank))
    held_up_by[stuck] = stuck;
  for (trace::NodeIndex node = 0; node < late.node; ++node) {
    for (const trace::NodeIndex next : graph.successors_of(node))
      held_up_by[next] = std::max(held_up_by[next], held_up_by[node]);
  }
  const std::optional<trace::NodeIndex> stuck = held_up_by[late.node];
  if (!stuck || *stuck == late.node) return std::nullopt;
  return Obstacle{late, {late.rank, *stuck}};
}

std::optional<Obstacle> obstacle_at_partners(const trace::Graphs& trace, const GraphDriver& driver,
                                             Spot stuck) {
  const trace::Node& own = trace.of(stuck.rank).nodes[stuck.node];
  if (own.kind != trace::Node::collective)
    return obstacle_to(trace, driver, {own.peer, own.number});
  for (const kernel::Rank member : trace.groups[own.peer].members) {
    const std::vector<trace::Node>& nodes = trace.of(member).nodes;
    const auto same = std::ranges::find_if(nodes, [&](const trace::Node& node) {
      return node.kind == own.kind && node.peer == own.peer && node.number == own.number;
    });
    const auto index = static_cast<trace::NodeIndex>(same - nodes.begin());
    if (const auto obstacle = obstacle_to(trace, driver, {member, index})) return obstacle;
  }
  return std::nullopt;
}

}  // namespace

// It goes from each node to the one that holds up its partner, until that closes a cycle.
std::string explain_deadlock(const trace::Graphs& trace, const GraphDriver& driver) {
  constexpr std::size_t most_steps = 16;
  const auto node_at = [&](Spot spot) { return trace.of(spot.rank).nodes[spot.node]; };
  kernel::Rank first = 0;
  while (driver.under_way(first).empty())
    ++first;

  std::string text;
  std::vector<Spot> visited;
  for (Spot spot{first, driver.under_way(first).front()}; std::ranges::count(visited, spot) == 0;) {
    if (visited.size() == most_steps) return text + "\n  ...";
    visited.push_back(spot);
    text += fmt::format("\n  rank {} is in {}, {}", spot.rank, trace.show(node_at(spot)),
                        trace.describe(node_at(spot)));
    const std::optional<Obstacle> obstacle = obstacle_at_partners(trace, driver, spot);
    if (!obstacle)
      return text + "\n    all its partners have started, so its algorithm is at fault";
    text += fmt::format("\n    it needs rank {}'s {}, which comes after node {} there",
                        obstacle->late.rank, trace.show(node_at(obstacle->late)),
                        node_at(obstacle->stuck).id);
    spot = obstacle->stuck;
  }
  return text;
}

}  // namespace tutti::drivers
