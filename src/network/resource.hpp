#pragma once

#include <boost/container/small_vector.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/slab.hpp"
#include "base/time.hpp"
#include "machine/machine.hpp"
#include "network/flow.hpp"

namespace tutti::network {

// A flow on a resource. It is stale once the flow's serial is another.
struct Crossing {
  std::uint64_t serial;
  FlowId flow;
  Weight weight;
};

// The state of a shared link. Capacity and loads are in bytes per second times Weight.
struct Resource {
  double capacity = 0;
  double load = 0;
  double level = unlimited;  // no flow here is above it; finite if the link is a bottleneck

  double debt = 0;  // the integral of excess() over picoseconds, up to `since`
  sim::Time since = 0;
  float patience = 0;  // the debt may reach this many picoseconds of the whole capacity

  std::uint32_t flow_count : 31 = 0;
  bool touched : 1 = false;
  boost::container::small_vector<Crossing, 2> crossings;

  bool is_bottleneck() const { return level != unlimited; }

  // The load that should not be here or, if negative, that is missing.
  double excess() const { return is_bottleneck() || load > capacity ? load - capacity : 0; }

  double debt_at(sim::Time now) const { return debt + excess() * static_cast<double>(now - since); }

  // After the last flow has left. The memory of a long list goes back, or each host that was ever
  // the root of a gather would keep a list of all the others.
  void reset() {
    constexpr std::size_t crossings_kept = 64;
    load = 0;
    level = unlimited;
    debt = 0;
    crossings.erase(crossings.begin(), crossings.end());
    if (crossings.capacity() > crossings_kept) crossings.shrink_to_fit();
  }
};

// A resource for each link that a flow has used, and nothing for the others.
class Resources {
 public:
  Resource& operator[](ResourceId id) { return resources_[id]; }

  ResourceId find_or_add(const machine::Link& link) {
    const std::size_t page = link.id / page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = std::make_unique<Page>();
    ResourceId& successor = (*pages_[page])[link.id % page_size];
    if (successor == 0) successor = add(link.bandwidth) + 1;
    return successor - 1;
  }

  // For a part of a node, which is no link of the machine.
  ResourceId add(double bandwidth) {
    const ResourceId id = resources_.acquire();
    resources_[id].capacity = bandwidth * full_weight;
    return id;
  }

 private:
  static constexpr std::size_t page_size = 256;
  using Page = std::array<ResourceId, page_size>;  // each link's resource plus one, or 0

  std::vector<std::unique_ptr<Page>> pages_;
  Slab<Resource> resources_;
};

}  // namespace tutti::network
