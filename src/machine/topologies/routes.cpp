#include <map>

#include "base/text.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

using RoutesByEnds = std::map<std::pair<HostId, HostId>, Route>;

class RouteTable final : public Topology {
 public:
  RouteTable(RoutesByEnds routes, Names nodes)
      : routes_(std::move(routes)), nodes_(std::move(nodes)) {}

  std::string name() const override { return "route table"; }

  void route(HostId from, HostId to, Route& links) const override {
    const auto found = routes_.find({from, to});
    if (found == routes_.end()) {
      throw NoRoute("there is no route from {} to {}: add one under [route.NODE]",
                    quote(nodes_.name(from)), quote(nodes_.name(to)));
    }
    links.insert(links.end(), found->second.begin(), found->second.end());
  }

 private:
  RoutesByEnds routes_;
  Names nodes_;
};

HostId node_of_key(const Entry& entry, const Names& nodes) {
  if (const std::optional<HostId> node = nodes.find(entry.key())) return *node;
  entry.refuse("there is no node " + quote(entry.key()) + nodes.advice_on(entry.key()));
}

Route read_crossings(const Entry& list, const DeclaredLinks& declared) {
  Route links;
  for (const Entry& item : list.items()) {
    const std::optional<LinkSpan> span = declared.table().find(item.text());
    if (!span)
      item.refuse("there is no such link" +
                  offer_near_miss(item.text(), declared.table().family_names()));
    if (span->end - span->first > 1) item.refuse("this link is duplex; add _UP or _DOWN");
    links.push_back(declared[span->first]);
  }
  if (links.empty()) list.refuse("a route needs at least one link");
  return links;
}

}  // namespace

Fabric read_routes(const FabricRequest& request) {
  const Entry& network = request.network;
  const Names& nodes = request.required_names();
  allow_network_keys(network, {});
  read_paths(network);  // each pair has its one route, whatever is asked for
  DeclaredLinks declared(request);
  for (const Entry& link : request.root.table("link").children()) {
    link.allow({"bandwidth", "latency", "sharing"});
    declared.declare(link, 1);
  }

  RoutesByEnds routes;
  for (const Entry& source : request.root.table("route").children()) {
    const HostId from = node_of_key(source, nodes);
    for (const Entry& target : source.children()) {
      const HostId to = node_of_key(target, nodes);
      if (from == to) target.refuse("a message within a node takes no route");
      routes[{from, to}] = read_crossings(target, declared);
    }
  }
  return {.topology = std::make_unique<RouteTable>(std::move(routes), nodes),
          .nodes = nodes.count(),
          .links = declared.table(),
          .figures = declared.figures()};
}

}  // namespace tutti::machine
