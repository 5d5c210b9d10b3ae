#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "machine/topologies/common/divisor.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

// Sets of equal size, with a cable between any two members of a set.
class Cliques {
 public:
  Cliques(std::uint64_t sets, std::uint64_t members, std::uint32_t width, const Wiring& wiring,
          LinkNumbering& numbering)
      : cables_(numbering.cables(sets * pairs(members), wiring, width)),
        cables_in_set_(pairs(members)) {}

  void cross(std::uint32_t set, std::uint32_t from, std::uint32_t to, Route& links) const {
    const std::uint32_t cable = pairs(std::max(from, to)) + std::min(from, to);
    const Direction direction = from < to ? Direction::forward : Direction::backward;
    cables_.cross(set * cables_in_set_ + cable, direction, links);
  }

  // `junction_of` takes a set, a member of it, and the member at the cable's other end.
  std::optional<Ends> ends(LinkId link, const auto& junction_of) const {
    return cables_.ends(link, [&](std::uint32_t cable) {
      const std::uint32_t set = cable / cables_in_set_;
      const std::uint32_t pair = cable % cables_in_set_;
      const auto higher = static_cast<std::uint32_t>((1 + std::sqrt(1 + 8.0 * pair)) / 2);
      const std::uint32_t lower = pair - pairs(higher);
      return Ends{junction_of(set, lower, higher), junction_of(set, higher, lower)};
    });
  }

 private:
  static std::uint64_t pairs(std::uint64_t members) { return members * (members - 1) / 2; }

  Cables cables_;
  std::uint32_t cables_in_set_;
};

// Cray's Cascade with minimal routing. A group is a grid of routers: a row is a chassis, and any
// two routers of a row or a column are joined. Router j of a group's first chassis leads to group
// j, and to every group whose number has that remainder.
class Dragonfly final : public Topology {
 public:
  Dragonfly(const DragonflyShape& shape, const Wiring& wiring, LinkNumbering& numbering)
      : groups_(shape.groups),
        chassis_(shape.chassis),
        routers_(shape.routers),
        hosts_(shape.hosts),
        host_cables_(numbering.cables(router_count() * shape.hosts, wiring)),
        rows_(shape.groups * shape.chassis, shape.routers, shape.router_cables, wiring, numbering),
        columns_(shape.groups * shape.routers, shape.chassis, shape.chassis_cables, wiring,
                 numbering),
        between_groups_(1, shape.groups, shape.group_cables, wiring, numbering),
        host_limiters_(numbering.limiters(router_count() * shape.hosts, wiring)),
        router_limiters_(numbering.limiters(router_count(), wiring)) {}

  std::string name() const override { return fmt::format("{}-group dragonfly", groups_); }

  Enclosures enclosures(HostId host) const override {
    return {.leaf = host / hosts_, .group = router_of(host).group};
  }

  void route(HostId from, HostId to, Route& links) const override {
    Router at = router_of(from);
    const Router goal = router_of(to);
    host_limiters_.cross(from, links);
    host_cables_.cross(from, Direction::forward, links);
    if (at.group != goal.group) {
      if (at.place != goal.group % routers_) along_row(at, goal.group % routers_, links);
      if (at.chassis != 0) along_column(at, 0, links);
      to_group(at, goal.group, links);
    }
    if (at.place != goal.place) {
      along_row(at, goal.place, links);
      at.chassis = 0;  // SMPI takes this hop to end in the first chassis, wherever it is made.
    }
    if (at.chassis != goal.chassis) along_column(at, goal.chassis, links);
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
    const auto gateway = [&](std::uint32_t /*set*/, std::uint32_t group, std::uint32_t other) {
      return switch_numbered(number({group, 0, other % routers_}));
    };
    if (const auto ends = host_cables_.ends(link, to_router)) return ends;
    if (const auto ends = rows_.ends(link, in_row)) return ends;
    if (const auto ends = columns_.ends(link, in_column)) return ends;
    if (const auto ends = between_groups_.ends(link, gateway)) return ends;
    if (const auto ends = host_limiters_.ends(link, 0)) return ends;
    return router_limiters_.ends(link, switch_numbered(0));
  }

 private:
  struct Router {
    std::uint32_t group;
    std::uint32_t chassis;
    std::uint32_t place;  // in its chassis
  };

  std::uint32_t router_count() const { return groups_ * chassis_.value() * routers_.value(); }

  Router router_of(HostId host) const {
    const std::uint32_t router = host / hosts_;
    const std::uint32_t row = router / routers_;
    return {.group = row / chassis_, .chassis = row % chassis_, .place = router % routers_};
  }

  std::uint32_t row_of(const Router& at) const { return at.group * chassis_.value() + at.chassis; }
  std::uint32_t number(const Router& at) const { return row_of(at) * routers_.value() + at.place; }

  void along_row(Router& at, std::uint32_t place, Route& links) const {
    router_limiters_.cross(number(at), links);
    rows_.cross(row_of(at), at.place, place, links);
    at.place = place;
  }

  void along_column(Router& at, std::uint32_t chassis, Route& links) const {
    router_limiters_.cross(number(at), links);
    columns_.cross(at.group * routers_.value() + at.place, at.chassis, chassis, links);
    at.chassis = chassis;
  }

  void to_group(Router& at, std::uint32_t group, Route& links) const {
    router_limiters_.cross(number(at), links);
    between_groups_.cross(0, at.group, group, links);
    at = {.group = group, .chassis = 0, .place = at.group % routers_};
  }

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
  return std::make_unique<Dragonfly>(shape, wiring, numbering);
}

Fabric read_dragonfly(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(request,
                           {"groups", "chassis", "routers", "nodes_per_router", "group_cables",
                            "chassis_cables", "router_cables", "switch_bandwidth"});
  DragonflyShape shape = {.chassis = network.parse_or("chassis", to_count, 1U),
                          .routers = network["routers"].parse(to_count),
                          .hosts = network["nodes_per_router"].parse(to_count),
                          .chassis_cables = network.parse_or("chassis_cables", to_count, 1U),
                          .router_cables = network.parse_or("router_cables", to_count, 1U)};
  const HostId in_group = reader.room_in({shape.chassis, shape.routers, shape.hosts}, {});
  shape.groups = network.parse_or("groups", to_count, divided_up(request.wanted(), in_group));
  const std::uint32_t one_for_each_node = divided_up(in_group, std::max(shape.groups - 1, 1U));
  shape.group_cables = network.parse_or("group_cables", to_count, one_for_each_node);

  const HostId room = reader.room_in({shape.groups, in_group}, request.stated());
  const HostId nodes = network.has("groups") ? request.stated().value_or(room) : request.wanted();
  const std::vector<std::string> families = {"port", "local", "column", "global"};
  return reader.build_switched(nodes, room, families,
                               [&](const Wiring& wiring, LinkNumbering& numbering) {
                                 return make_dragonfly(shape, wiring, numbering);
                               });
}

}  // namespace tutti::machine
