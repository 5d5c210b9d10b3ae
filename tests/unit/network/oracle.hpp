#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "network/model.hpp"
#include "platform/platform.hpp"
#include "sim/time.hpp"

namespace tutti::network {

struct ListedRoutes final : platform::Topology {
  std::map<std::pair<platform::HostId, platform::HostId>, platform::Route> routes;

  std::string name() const override { return "listed"; }

  void route(platform::HostId from, platform::HostId to, platform::Route& links) const override {
    if (const auto found = routes.find({from, to}); found != routes.end())
      links.insert(links.end(), found->second.begin(), found->second.end());
  }
};

// A platform whose routes are listed. Those left out are empty.
struct ListedPlatform : platform::Platform {
  ListedPlatform() : ListedPlatform(std::make_shared<ListedRoutes>()) {}
  explicit ListedPlatform(const std::shared_ptr<ListedRoutes>& listed)
      : Platform(platform::max_hosts, ~platform::LinkId{0}, listed), routes(listed->routes) {}

  decltype(ListedRoutes::routes)& routes;
};

struct Transfer {
  sim::Time start;
  platform::HostId from;
  platform::HostId to;
  std::uint64_t bytes;
};

// When each transfer ends, in seconds, by solving everything afresh at each event.
std::vector<double> oracle_ends(const platform::Platform& platform, const Model& model,
                                const std::vector<Transfer>& transfers);

// The same from the real network. The transfers are in order of start.
std::vector<double> network_ends(const platform::Platform& platform, const Model& model,
                                 const std::vector<Transfer>& transfers, double tolerance = 0);

}  // namespace tutti::network
