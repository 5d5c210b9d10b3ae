#include "exec/executor.hpp"

#include <algorithm>

#include "coll/registry/call_size.hpp"

namespace tutti::exec {

void Executor::count_call(const coll::Plan& plan, const coll::Call& call) {
  const auto found = std::ranges::find(usage_, &plan, &Usage::plan);
  Usage& usage = found == usage_.end() ? usage_.emplace_back(Usage{&plan}) : *found;
  ++usage.calls;

  const bool is_between_groups = plan.choice == nullptr;
  if (is_between_groups || call.peers.size() == 1) return;
  usage.sizes.add({.ranks = call.peers.size(),
                   .blocking = call.blocking,
                   .commutative = call.commutative,
                   .calls = 1,
                   .total_bytes = static_cast<std::uint64_t>(coll::block_bytes(call))});
}

coll::Layout lay_out(const machine::Machine& platform, std::span<const machine::HostId> hosts,
                     std::span<const kernel::Rank> members) {
  std::vector<coll::Place> places;
  places.reserve(members.size());
  bool in_host_order = members.size() == platform.host_count();
  for (const kernel::Rank member : members) {
    const machine::HostId host = hosts[member];
    const machine::Enclosures enclosures = platform.enclosures(host);
    in_host_order = in_host_order && host == places.size();
    places.push_back({host, enclosures.leaf, enclosures.group});
  }
  if (!in_host_order) return coll::Layout(places);
  const std::vector<std::uint32_t> sides = platform.torus_shape();
  return coll::Layout(places, {sides.begin(), sides.end()});
}

}  // namespace tutti::exec
