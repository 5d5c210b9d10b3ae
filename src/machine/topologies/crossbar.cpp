#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

// Each host has one cable to a switch, which either never blocks or is one link: the backbone.
class CrossbarSwitch final : public Topology {
 public:
  CrossbarSwitch(HostId hosts, const std::optional<LinkSpec>& backbone, const Wiring& wiring,
                 LinkNumbering& numbering)
      : cables_(numbering.cables(hosts, wiring)), limiters_(numbering.limiters(hosts, wiring)) {
    if (backbone) backbone_ = numbering.links(1, *backbone, LinkRole::backbone);
  }

  std::string name() const override { return backbone_ ? "backbone cluster" : "flat cluster"; }

  // No link is listed twice, which only matters from a host to itself.
  void route(HostId from, HostId to, Route& links) const override {
    route_to_router(from, links);
    if (from != to || cables_.duplex()) cables_.cross(to, Direction::backward, links);
    if (from != to) limiters_.cross(to, links);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    constexpr Junction centre = switch_numbered(0);
    if (backbone_ && backbone_->index_of(link)) return Ends{centre, centre};
    if (const auto ends = limiters_.ends(link, 0)) return ends;
    return cables_.ends(link, [](HostId host) { return Ends{host, centre}; });
  }

  bool has_router() const override { return true; }

  void route_to_router(HostId from, Route& links) const override {
    limiters_.cross(from, links);
    cables_.cross(from, Direction::forward, links);
    if (backbone_) backbone_->cross(0, links);
  }

  void route_from_router(HostId to, Route& links) const override {
    if (backbone_) backbone_->cross(0, links);
    cables_.cross(to, Direction::backward, links);
    limiters_.cross(to, links);
  }

 private:
  Cables cables_;
  Limiters limiters_;
  std::optional<LinkFamily> backbone_;
};

}  // namespace

std::unique_ptr<Topology> make_crossbar(HostId hosts, const std::optional<LinkSpec>& backbone,
                                        const Wiring& wiring, LinkNumbering& numbering) {
  return std::make_unique<CrossbarSwitch>(hosts, backbone, wiring, numbering);
}

Fabric read_crossbar(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(request, {"backbone_bandwidth", "backbone_latency", "backbone_sharing"});
  std::optional<LinkSpec> backbone;
  if (network.has("backbone_bandwidth") || network.has("backbone_latency") ||
      network.has("backbone_sharing")) {
    const bool shared = network.choose("backbone_sharing", {"shared", "fatpipe"}) == "shared";
    backbone = {network["backbone_bandwidth"].parse(to_bandwidth),
                network.parse_or("backbone_latency", to_latency, 0.0),
                shared ? Sharing::shared : Sharing::fat_pipe};
  }
  const HostId nodes = request.wanted();
  return reader.build_switched(nodes, nodes, {"port", "backbone"},
                               [&](const Wiring& wiring, LinkNumbering& numbering) {
                                 return make_crossbar(nodes, backbone, wiring, numbering);
                               });
}

}  // namespace tutti::machine
