#include "network/path_finder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tutti::network {
namespace {

// More would not fit in a Weight.
constexpr Weight most_crossings = 4000;

[[noreturn, gnu::cold]] void refuse_crossings(const std::string& link) {
  throw InputError("a route crosses the link '{}' more than {} times", link, most_crossings);
}

}  // namespace

PathFinder::PathFinder(const machine::Machine& platform, const Model& model, Resources& resources,
                       std::size_t nodes_in_use)
    : platform_(platform),
      model_(model),
      resources_(resources),
      reverse_weight_(static_cast<Weight>(std::lround(model.cross_traffic * full_weight))),
      further_links_(model.fragmentation * std::max(std::log2(nodes_in_use) - 1, 0.0)),
      cache_(first_cache_size(platform.host_count())) {}

std::size_t PathFinder::first_cache_size(std::size_t hosts) {
  const std::size_t pairs = std::min(hosts * hosts, least_cached);
  return std::bit_ceil(std::min(paths_per_host * pairs, least_cached));
}

void PathFinder::grow_cache(machine::HostId highest_host) {
  cache_.assign(std::min(std::bit_ceil(highest_host * paths_per_host + 1), most_cached), {});
}

void PathFinder::compute(machine::HostId from, machine::HostId to, Found& found, const Edit& edit) {
  hops_.clear();
  route_.clear();
  platform_.route(from, to, route_);
  if (edit) edit(route_, true);
  double top_rate = add_hops(route_, full_weight);
  if (!route_.empty()) {
    found.first_bandwidth = static_cast<float>(route_.front().bandwidth);
    found.last_bandwidth = static_cast<float>(route_.back().bandwidth);
  }

  double latency = 0;
  double penalty = 0;
  for (const machine::Link& link : route_) {
    latency += link.latency;
    penalty += link.latency + model_.weight_s / link.bandwidth;
  }
  if (!route_.empty()) latency += further_links_ * route_.front().latency;
  if (latency == 0 || model_.equal_shares) penalty = 1;
  const double window_rate =
      latency > 0 && model_.tcp_window > 0 ? model_.tcp_window / (2 * latency) : unlimited;

  if (reverse_weight_ > 0) {
    route_.clear();
    try {
      platform_.route(to, from, route_);
    } catch (const machine::NoRoute&) {
      route_.clear();  // a one-way route loads no way back
    }
    if (edit) edit(route_, false);
    top_rate = std::min(top_rate, add_hops(route_, reverse_weight_));
  }

  found.fills_window = window_rate < top_rate;
  top_rate = std::min(top_rate, window_rate);
  found.latency = latency;
  found.path.priority = 1 / penalty;
  found.path.top_level = top_rate * penalty;
  found.path.hops.assign(hops_.begin(), hops_.end());
}

// Returns the highest rate that these links allow.
double PathFinder::add_hops(const machine::Route& route, Weight weight) {
  double top_rate = unlimited;
  for (const machine::Link& link : route) {
    Weight total = weight;
    if (link.sharing == machine::Sharing::shared && link.bandwidth != unlimited) {
      const ResourceId resource = resources_.find_or_add(link);
      if (resource >= places_.size()) places_.resize(resource + resource / 4 + 1);
      std::uint32_t& place = places_[resource];
      if (place < hops_.size() && hops_[place].resource == resource) {
        total = hops_[place].weight += weight;
        if (total > most_crossings * full_weight) refuse_crossings(platform_.link_name(link.id));
      } else {
        place = static_cast<std::uint32_t>(hops_.size());
        Hop& hop = hops_.emplace_back();
        hop.resource = resource;
        hop.weight = weight;
      }
    }
    top_rate = std::min(top_rate, link.bandwidth * full_weight / total);
  }
  return top_rate;
}

}  // namespace tutti::network
