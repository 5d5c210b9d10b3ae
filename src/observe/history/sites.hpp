#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "observe/history/listener.hpp"

namespace tutti::observe {

// The places where a program has called MPI, numbered, with the time of all ranks at each.
class Sites {
 public:
  struct Site {
    kernel::CallSite call;
    std::uint64_t calls = 0;
    Split picoseconds;
    MemoryUse memory;
  };

  SiteId count_call(kernel::CallSite call) {
    SiteId& site = recent_[call.return_address % recent_.size()];
    if (site == no_site || key_of(sites_[site].call) != key_of(call)) site = find_or_add(call);
    ++sites_[site].calls;
    return site;
  }

  void charge(SiteId site, Activity activity, sim::Time duration) {
    part_of(sites_[site].picoseconds, activity) += static_cast<double>(duration);
  }

  void charge(SiteId site, MemoryUse memory) {
    sites_[site].memory.seconds += memory.seconds;
    sites_[site].memory.bytes += memory.bytes;
  }

  SiteId size() const { return static_cast<SiteId>(sites_.size()); }
  const Site& operator[](SiteId site) const { return sites_[site]; }

 private:
  using Key = std::pair<kernel::Address, std::uint32_t>;

  static Key key_of(kernel::CallSite call) { return {call.return_address, call.function}; }

  SiteId find_or_add(kernel::CallSite call) {
    const auto [entry, is_new] = ids_.try_emplace(key_of(call), size());
    if (is_new) sites_.push_back({call});
    return entry->second;
  }

  std::array<SiteId, 1024> recent_{};  // by address, in front of `ids_`
  std::map<Key, SiteId> ids_;
  std::vector<Site> sites_{1};  // the first is `no_site`
};

}  // namespace tutti::observe
