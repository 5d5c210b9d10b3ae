#include <fmt/core.h>

#include <algorithm>

#include "machine/draw.hpp"
#include "machine/topologies/common/divisor.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

// Dimension-order routing, the shorter way round each ring. In each dimension a host owns the
// cable to its next neighbour. With a seed, each pair of hosts draws an order of the dimensions.
class Torus final : public Topology {
 public:
  Torus(const std::vector<std::uint32_t>& shape, const Wiring& wiring, LinkNumbering& numbering,
        std::optional<std::uint64_t> seed = {})
      : shape_(shape), seed_(seed) {
    const auto hosts = static_cast<HostId>(product_of(shape));
    HostId stride = 1;
    for (const std::uint32_t size : shape) {
      if (size > 1) rings_.push_back({Divisor(size), stride, numbering.cables(hosts, wiring)});
      stride *= size;
    }
    limiters_ = numbering.limiters(hosts, wiring);
  }

  std::string name() const override {
    std::string sizes;
    for (const std::uint32_t size : shape_)
      sizes += fmt::format("{}{}", sizes.empty() ? "" : "x", size);
    return sizes + " torus";
  }

  std::vector<std::uint32_t> torus_shape() const override { return shape_; }

  void route(HostId from, HostId to, Route& links) const override {
    if (seed_) return route_in_drawn_order(from, to, draw(*seed_, from, to), links);
    HostId host = from;
    for (const Ring& ring : rings_) {
      if (from == to) break;
      host = go_round(ring, host, from % ring.size, to % ring.size, links);
      from = from / ring.size;
      to = to / ring.size;
    }
    limiters_.cross(host, links);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    for (const Ring& ring : rings_) {
      const auto to_next = [&](HostId host) {
        const std::uint32_t place = host / ring.stride % ring.size;
        return Ends{host, host - place * ring.stride + (place + 1) % ring.size * ring.stride};
      };
      if (const auto ends = ring.cables.ends(link, to_next)) return ends;
    }
    return limiters_.ends(link, 0);
  }

 private:
  struct Ring {
    Divisor size;
    HostId stride;
    Cables cables;
  };

  void route_in_drawn_order(HostId at, HostId to, std::uint64_t choice, Route& links) const {
    for (std::vector<Ring> left = rings_; !left.empty(); left.pop_back()) {
      std::swap(left[choice % left.size()], left.back());
      choice /= left.size();
      const Ring& ring = left.back();
      at = go_round(ring, at, at / ring.stride % ring.size, to / ring.stride % ring.size, links);
    }
    limiters_.cross(at, links);
  }

  // Half-way round is forward, except that SMPI goes backward from the middle to zero.
  static bool goes_forward(std::uint32_t size, std::uint32_t place, std::uint32_t goal) {
    const std::uint32_t ahead = goal >= place ? goal - place : goal + size - place;
    return 2 * ahead < size || (2 * ahead == size && goal != 0);
  }

  // Gives the host that the message has reached.
  HostId go_round(const Ring& ring, HostId host, std::uint32_t place, std::uint32_t goal,
                  Route& links) const {
    const std::uint32_t last = ring.size.value() - 1;
    const HostId origin = host - place * ring.stride;
    const bool forward = goes_forward(ring.size.value(), place, goal);
    while (place != goal) {
      limiters_.cross(host, links);
      if (forward) {
        ring.cables.cross(host, Direction::forward, links);
        place = place == last ? 0 : place + 1;
        host = origin + place * ring.stride;
      } else {
        place = place == 0 ? last : place - 1;
        host = origin + place * ring.stride;
        ring.cables.cross(host, Direction::backward, links);
      }
    }
    return host;
  }

  std::vector<std::uint32_t> shape_;
  std::optional<std::uint64_t> seed_;
  std::vector<Ring> rings_;
  Limiters limiters_;
};

// Sides that differ by at most one.
Counts smallest_cube(std::uint32_t dimensions, HostId nodes) {
  Counts sides(dimensions, 1);
  while (product_of(sides) < nodes)
    ++*std::ranges::min_element(sides);
  return sides;
}

Counts read_sides(const Entry& network, HostId nodes) {
  constexpr std::uint32_t most_dimensions = 32;
  if (network.has("sides") == network.has("dimensions"))
    network.refuse("give a torus either 'sides', as in [4, 4, 8], or a number of 'dimensions'");
  if (network.has("sides")) return read_counts(network["sides"]);
  const Entry dimensions = network["dimensions"];
  if (dimensions.is_list()) dimensions.refuse("this is a number; a list goes under 'sides'");
  const std::uint32_t count = dimensions.parse(to_count);
  if (count > most_dimensions) dimensions.refuse(fmt::format("at most {} may be", most_dimensions));
  return smallest_cube(count, nodes);
}

void attach_to_neighbours(Fabric& fabric) {
  fabric.links_of = [torus = fabric.topology.get()](HostId node) {
    Route links;
    HostId stride = 1;
    for (const std::uint32_t size : torus->torus_shape()) {
      const std::uint32_t place = node / stride % size;
      for (const std::uint32_t beside : {(place + 1) % size, (place + size - 1) % size}) {
        if (beside == place) continue;
        const HostId neighbour = node - place * stride + beside * stride;
        torus->route(node, neighbour, links);
        torus->route(neighbour, node, links);
      }
      stride *= size;
    }
    std::set<LinkId> ids;
    for (const Link& link : links)
      ids.insert(link.id);
    return ids;
  };
}

}  // namespace

std::unique_ptr<Topology> make_torus(const std::vector<std::uint32_t>& shape, const Wiring& wiring,
                                     LinkNumbering& numbering) {
  return std::make_unique<Torus>(shape, wiring, numbering);
}

Fabric read_torus(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(request, {"sides", "dimensions", "seed"});
  const Counts sides = read_sides(network, request.wanted());
  const HostId nodes = request.stated().value_or(reader.room_in(sides, request.stated()));
  std::vector<std::string> families;
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    if (sides[axis] > 1) families.push_back(fmt::format("axis{}", axis + 1));

  const std::optional<std::uint64_t> seed = read_spread(network);
  Fabric fabric =
      reader.build(nodes, families, [&](const Wiring& wiring, LinkNumbering& numbering) {
        return std::make_unique<Torus>(sides, wiring, numbering, seed);
      });
  attach_to_neighbours(fabric);
  return fabric;
}

}  // namespace tutti::machine
