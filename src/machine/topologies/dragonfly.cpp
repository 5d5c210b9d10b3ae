#include <fmt/core.h>

#include "machine/topologies/common/cliques.hpp"
#include "machine/topologies/common/divisor.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

// Cray's Cascade. A group is a grid of routers: a row is a chassis, and any two routers of a row or
// a column are joined. Router j of a group is its gateway to group j, and to every group whose
// number has that remainder. A route is minimal, and goes along the row before the column.
//
// Adaptive routing follows the same route, over links that its detours widen (see Cliques).
class Dragonfly final : public Topology {
 public:
  Dragonfly(const DragonflyShape& shape, Paths paths, const Wiring& wiring,
            LinkNumbering& numbering)
      : paths_(paths),
        groups_(shape.groups),
        chassis_(shape.chassis),
        routers_(shape.routers),
        hosts_(shape.hosts),
        host_cables_(numbering.cables(router_count() * shape.hosts, wiring)),
        rows_({std::uint64_t{shape.groups} * shape.chassis, shape.routers, shape.router_cables,
               adapts()},
              wiring, numbering),
        columns_({std::uint64_t{shape.groups} * shape.routers, shape.chassis, shape.chassis_cables,
                  adapts()},
                 wiring, numbering),
        between_groups_({1, shape.groups, shape.group_cables, adapts()}, wiring, numbering),
        host_limiters_(numbering.limiters(router_count() * shape.hosts, wiring)),
        router_limiters_(numbering.limiters(router_count(), wiring)) {}

  std::string name() const override { return fmt::format("{}-group dragonfly", groups_); }

  Enclosures enclosures(HostId host) const override {
    return {.leaf = host / hosts_, .group = router_of(host).group};
  }

  void route(HostId from, HostId to, Route& links) const override {
    const Router source = router_of(from);
    const Router goal = router_of(to);
    host_limiters_.cross(from, links);
    host_cables_.cross(from, Direction::forward, links);
    if (source.group == goal.group)
      within_group(source, goal, links);
    else if (adapts())
      through_all_gateways(source, goal, links);
    else
      through_gateway(source, goal, links);
    router_limiters_.cross(number(goal), links);
    host_cables_.cross(to, Direction::backward, links);
    host_limiters_.cross(to, links);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    const auto to_router = [&](HostId host) { return Ends{host, switch_numbered(host / hosts_)}; };
    const auto in_row = [&](std::uint32_t row, std::uint32_t place, std::uint32_t /*other*/) {
      return switch_numbered(number({row / chassis_, row % chassis_, place}));
    };
    const auto in_column = [&](std::uint32_t column, std::uint32_t chassis,
                               std::uint32_t /*other*/) {
      return switch_numbered(number({column / routers_, chassis, column % routers_}));
    };
    const auto way_out = [&](std::uint32_t /*set*/, std::uint32_t group, std::uint32_t other) {
      return switch_numbered(number(gateway(group, other)));
    };
    if (const auto ends = host_cables_.ends(link, to_router)) return ends;
    if (const auto ends = rows_.ends(link, in_row)) return ends;
    if (const auto ends = columns_.ends(link, in_column)) return ends;
    if (const auto ends = between_groups_.ends(link, way_out)) return ends;
    if (const auto ends = host_limiters_.ends(link, 0)) return ends;
    return router_limiters_.ends(link, switch_numbered(0));
  }

 private:
  struct Router {
    std::uint32_t group;
    std::uint32_t chassis;
    std::uint32_t place;  // in its chassis
  };

  bool adapts() const { return paths_ == Paths::adaptive; }
  std::uint32_t router_count() const { return groups_ * chassis_.value() * routers_.value(); }

  Router router_of(HostId host) const {
    const std::uint32_t router = host / hosts_;
    const std::uint32_t row = router / routers_;
    return {.group = row / chassis_, .chassis = row % chassis_, .place = router % routers_};
  }

  std::uint32_t row_of(const Router& at) const { return at.group * chassis_.value() + at.chassis; }
  std::uint32_t column_of(const Router& at) const { return at.group * routers_.value() + at.place; }
  std::uint32_t number(const Router& at) const { return row_of(at) * routers_.value() + at.place; }

  Router gateway(std::uint32_t group, std::uint32_t other) const {
    return {.group = group, .chassis = other / routers_ % chassis_, .place = other % routers_};
  }

  void within_group(Router at, const Router& goal, Route& links) const {
    if (at.place != goal.place) {
      along_row(at, goal.place, links);
      // SMPI takes this hop to end in the first chassis, wherever it is made.
      if (paths_ == Paths::smpi) at.chassis = 0;
    }
    if (at.chassis != goal.chassis) along_column(at, goal.chassis, links);
  }

  void through_gateway(Router at, const Router& goal, Route& links) const {
    const Router exit = gateway(at.group, goal.group);
    if (at.place != exit.place) along_row(at, exit.place, links);
    if (at.chassis != exit.chassis) along_column(at, exit.chassis, links);
    router_limiters_.cross(number(at), links);
    between_groups_.cross(0, at.group, goal.group, links);
    within_group(gateway(goal.group, at.group), goal, links);
  }

  // Every router is a gateway for a share of the message, so no one router limits it. The hops at
  // both ends load the cables out of that end's router: at the far end they stand for those out of
  // the gateways, which bear the same load when all the routers receive.
  void through_all_gateways(const Router& source, const Router& goal, Route& links) const {
    const auto fan_out = [&](const Router& at, const Router& way) {
      if (at.place != way.place) rows_.fan_out(row_of(at), at.place, links);
      if (at.chassis != way.chassis) columns_.fan_out(column_of(at), at.chassis, links);
    };
    router_limiters_.cross(number(source), links);
    fan_out(source, gateway(source.group, goal.group));
    between_groups_.cross(0, source.group, goal.group, links);
    fan_out(goal, gateway(goal.group, source.group));
  }

  void along_row(Router& at, std::uint32_t place, Route& links) const {
    router_limiters_.cross(number(at), links);
    rows_.cross(row_of(at), at.place, place, links);
    at.place = place;
  }

  void along_column(Router& at, std::uint32_t chassis, Route& links) const {
    router_limiters_.cross(number(at), links);
    columns_.cross(column_of(at), at.chassis, chassis, links);
    at.chassis = chassis;
  }

  Paths paths_;
  std::uint32_t groups_;
  Divisor chassis_;
  Divisor routers_;
  Divisor hosts_;
  Cables host_cables_;
  Cliques rows_;
  Cliques columns_;
  Cliques between_groups_;
  Limiters host_limiters_;
  Limiters router_limiters_;
};

}  // namespace

std::unique_ptr<Topology> make_dragonfly(const DragonflyShape& shape, const Wiring& wiring,
                                         LinkNumbering& numbering) {
  return std::make_unique<Dragonfly>(shape, Paths::smpi, wiring, numbering);
}

Fabric read_dragonfly(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(
      request, {"groups", "chassis", "routers", "nodes_per_router", "group_cables",
                "chassis_cables", "router_cables", "switch_bandwidth", "switch_latency"});
  DragonflyShape shape = {.chassis = network.parse_or("chassis", to_count, 1U),
                          .routers = network["routers"].parse(to_count),
                          .hosts = network["nodes_per_router"].parse(to_count),
                          .chassis_cables = network.parse_or("chassis_cables", to_count, 1U),
                          .router_cables = network.parse_or("router_cables", to_count, 1U)};
  const Groups groups = reader.groups_of({shape.chassis, shape.routers, shape.hosts});
  shape.groups = groups.count;
  shape.group_cables = groups.cables;
  return reader.build_switched(groups.nodes, groups.room, {"port", "local", "column", "global"},
                               [&](const Wiring& wiring, LinkNumbering& numbering) {
                                 return std::make_unique<Dragonfly>(shape, reader.paths(), wiring,
                                                                    numbering);
                               });
}

}  // namespace tutti::machine
