#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "machine/machine.hpp"
#include "network/model.hpp"

namespace tutti::network {

struct ListedRoutes final : machine::Topology {
  std::map<std::pair<machine::HostId, machine::HostId>, machine::Route> routes;

  std::string name() const override { return "listed"; }

  void route(machine::HostId from, machine::HostId to, machine::Route& links) const override {
    if (const auto found = routes.find({from, to}); found != routes.end())
      links.insert(links.end(), found->second.begin(), found->second.end());
  }
};

// A platform whose routes are listed. Those left out are empty.
struct ListedPlatform : machine::Machine {
  ListedPlatform() : ListedPlatform(std::make_shared<ListedRoutes>()) {}
  explicit ListedPlatform(const std::shared_ptr<ListedRoutes>& listed)
      : Machine(machine::max_hosts, ~machine::LinkId{0}, listed), routes(listed->routes) {}

  decltype(ListedRoutes::routes)& routes;
};

struct Message {
  sim::Time start;
  machine::HostId from;
  machine::HostId to;
  std::uint64_t bytes;
};

// When each transfer ends, in seconds, by solving everything afresh at each event.
std::vector<double> oracle_ends(const machine::Machine& platform, const Model& model,
                                const std::vector<Message>& transfers);

// The same from the real network. The transfers are in order of start.
std::vector<double> network_ends(const machine::Machine& platform, const Model& model,
                                 const std::vector<Message>& transfers, double tolerance = 0);

}  // namespace tutti::network
