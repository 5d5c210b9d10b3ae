#include <fmt/core.h>

#include <algorithm>

#include "machine/topologies/common/cliques.hpp"
#include "machine/topologies/common/divisor.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

struct DragonflyPlusShape {
  std::uint32_t groups;
  std::uint32_t leaves;        // in a group
  std::uint32_t spines;        // in a group
  std::uint32_t hosts;         // on a leaf
  std::uint32_t group_cables;  // between two groups
};

// Each group is a fat tree of two levels, and the groups are joined at their spines (Shpiner and
// others, "Dragonfly+", 2017). The cables between two groups are dealt to the spines in turn, and
// the destination chooses among spines or cables.
//
// A message that is divided among its paths loads all the spines of a group alike. Then one spine
// stands for them all, and one cable for all that lead the same way.
class DragonflyPlus final : public Topology {
 public:
  DragonflyPlus(const DragonflyPlusShape& shape, Paths paths, const Wiring& wiring,
                LinkNumbering& numbering)
      : groups_(shape.groups),
        leaves_(shape.leaves),
        hosts_(shape.hosts),
        spines_(is_spread(paths) ? 1 : shape.spines),
        group_cables_(is_spread(paths) ? 1 : shape.group_cables),
        host_cables_(numbering.cables(leaf_count() * shape.hosts, wiring)),
        uplinks_(numbering.cables(leaf_count() * spines_.value(), wiring, shape.spines / spines_)),
        between_groups_({.sets = group_cables_.value(),
                         .members = shape.groups,
                         .width = shape.group_cables / group_cables_,
                         .detours = paths == Paths::adaptive},
                        wiring, numbering),
        host_limiters_(numbering.limiters(leaf_count() * shape.hosts, wiring)),
        leaf_limiters_(numbering.limiters(leaf_count(), wiring)),
        spine_limiters_(numbering.limiters(std::uint64_t{groups_} * spines_.value(), wiring,
                                           shape.spines / spines_)) {}

  std::string name() const override { return fmt::format("{}-group dragonfly+", groups_); }

  Enclosures enclosures(HostId host) const override {
    return {.leaf = host / hosts_, .group = host / hosts_ / leaves_};
  }

  void route(HostId from, HostId to, Route& links) const override {
    const Enclosures source = enclosures(from);
    const Enclosures goal = enclosures(to);
    host_limiters_.cross(from, links);
    host_cables_.cross(from, Direction::forward, links);
    if (source.leaf != goal.leaf) {
      const bool leaves_group = source.group != goal.group;
      const std::uint32_t cable = to % group_cables_;
      const std::uint32_t spine =
          leaves_group ? spine_of(cable, source.group, goal.group) : to % spines_;
      leaf_limiters_.cross(source.leaf, links);
      uplinks_.cross(source.leaf * spines_.value() + spine, Direction::forward, links);
      if (leaves_group) {
        spine_limiters_.cross(source.group * spines_.value() + spine, links);
        between_groups_.cross(cable, source.group, goal.group, links);
      }
      spine_limiters_.cross(goal.group * spines_.value() + spine, links);
      uplinks_.cross(goal.leaf * spines_.value() + spine, Direction::backward, links);
    }
    leaf_limiters_.cross(goal.leaf, links);
    host_cables_.cross(to, Direction::backward, links);
    host_limiters_.cross(to, links);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    const Junction first_spine = switch_numbered(leaf_count());
    const auto to_leaf = [&](HostId host) { return Ends{host, switch_numbered(host / hosts_)}; };
    const auto to_spine = [&](std::uint32_t cable) {
      const std::uint32_t leaf = cable / spines_;
      return Ends{switch_numbered(leaf),
                  first_spine + (leaf / leaves_ * spines_.value() + cable % spines_)};
    };
    const auto spine = [&](std::uint32_t cable, std::uint32_t group, std::uint32_t other) {
      return first_spine + (group * spines_.value() + spine_of(cable, group, other));
    };
    if (const auto ends = host_cables_.ends(link, to_leaf)) return ends;
    if (const auto ends = uplinks_.ends(link, to_spine)) return ends;
    if (const auto ends = between_groups_.ends(link, spine)) return ends;
    if (const auto ends = host_limiters_.ends(link, 0)) return ends;
    if (const auto ends = leaf_limiters_.ends(link, switch_numbered(0))) return ends;
    return spine_limiters_.ends(link, first_spine);
  }

 private:
  std::uint64_t leaf_count() const { return std::uint64_t{groups_} * leaves_.value(); }

  // A cable joins the spines of this number in both its groups.
  std::uint32_t spine_of(std::uint32_t cable, std::uint32_t group, std::uint32_t other) const {
    return ((group + other) * group_cables_.value() + cable) % spines_;
  }

  std::uint32_t groups_;
  Divisor leaves_;
  Divisor hosts_;
  Divisor spines_;
  Divisor group_cables_;
  Cables host_cables_;
  Cables uplinks_;
  Cliques between_groups_;
  Limiters host_limiters_;
  Limiters leaf_limiters_;
  Limiters spine_limiters_;
};

}  // namespace

Fabric read_dragonfly_plus(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(request, {"groups", "leaves", "spines", "nodes_per_leaf", "group_cables",
                                     "switch_bandwidth", "switch_latency"});
  DragonflyPlusShape shape = {.leaves = network["leaves"].parse(to_count),
                              .hosts = network["nodes_per_leaf"].parse(to_count)};
  shape.spines = network.parse_or("spines", to_count, shape.hosts);
  const Groups groups = reader.groups_of({shape.leaves, shape.hosts});
  shape.groups = groups.count;
  shape.group_cables = groups.cables;
  return reader.build_switched(groups.nodes, groups.room, {"port", "local", "global"},
                               [&](const Wiring& wiring, LinkNumbering& numbering) {
                                 return std::make_unique<DragonflyPlus>(shape, reader.paths(),
                                                                        wiring, numbering);
                               });
}

}  // namespace tutti::machine
