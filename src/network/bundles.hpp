#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "network/flow.hpp"

namespace tutti::network {

// Gives transfers their flows, and the same one to those that have the same path. Bundling changes
// no time, so this may forget a flow when another takes its place in the table.
class Bundles {
 public:
  explicit Bundles(Flows& flows) : flows_(flows) {}

  // Each counts one more member of the flow that it gives.
  FlowId share(const Path& path) {
    if (in_use_ < worth_a_search) return open(path);
    if (2 * in_use_ > recent_.size()) recent_.assign(std::bit_ceil(4 * in_use_), {});
    const std::uint64_t hash = hash_of(path);
    Recent& recent = recent_[(hash >> 32) * recent_.size() >> 32];
    const auto check = static_cast<std::uint32_t>(hash >> 16) | 1;
    if (recent.check == check) {
      Flow& flow = flows_[recent.flow];
      if (flow.members > 0 && flow.path == path) {
        ++flow.members;
        return recent.flow;
      }
    }
    recent = {check, open(path)};
    return recent.flow;
  }

  FlowId open(const Path& path) {
    ++in_use_;
    const FlowId id = flows_.acquire();
    flows_[id].path = path;
    flows_[id].members = 1;
    return id;
  }

  // A member has ended.
  void leave(FlowId id) {
    Flow& flow = flows_[id];
    if (--flow.members > 0) return;
    constexpr std::size_t members_kept = 64;
    if (flow.others.capacity() > members_kept) flow.others.shrink_to_fit();
    --in_use_;
    flows_.release(id);
  }

 private:
  static constexpr std::size_t worth_a_search = 4;

  struct Recent {
    std::uint32_t check = 0;
    FlowId flow = 0;
  };

  static std::uint64_t hash_of(const Path& path) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::uint64_t hash = std::bit_cast<std::uint64_t>(path.top_level) >> 20;
    for (const Hop hop : path.hops)
      hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(hop)) * golden_ratio;
    return hash;
  }

  Flows& flows_;
  std::size_t in_use_ = 0;
  std::vector<Recent> recent_;
};

}  // namespace tutti::network
