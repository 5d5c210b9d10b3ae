#include "exec/executor.hpp"

#include <algorithm>

#include "coll/registry/call_size.hpp"

namespace tutti::exec {
namespace {

coll::GpuNode gpu_node_of(const machine::Machine& platform) {
  const machine::Gpus& gpus = platform.gpus();
  if (gpus.count == 0) return {};
  const bool has_nvlink = gpus.links != machine::GpuLinks::pcie;
  return {.count = static_cast<int>(gpus.count),
          .rails = static_cast<int>(gpus.rails(platform.inside(0).nics)),
          .capability = gpus.capability,
          .has_nvlink = has_nvlink,
          .is_mesh = gpus.links == machine::GpuLinks::mesh,
          .bandwidth = has_nvlink ? gpus.nvlink_bandwidth : gpus.pcie_bandwidth,
          .rail_bandwidth = gpus.rail_bandwidth};
}

}  // namespace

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
  if (!in_host_order) return coll::Layout(places, {}, gpu_node_of(platform));
  const std::vector<std::uint32_t> sides = platform.torus_shape();
  return coll::Layout(places, {sides.begin(), sides.end()}, gpu_node_of(platform));
}

}  // namespace tutti::exec
