#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "machine/inside.hpp"
#include "machine/names.hpp"
#include "machine/power.hpp"
#include "machine/profile.hpp"
#include "machine/setting.hpp"

namespace tutti::machine {

struct NodeKind {
  double speed = 1e9;  // flop/s of one core; may be 0
  Inside inside;
  std::optional<Power> power;
  std::vector<Setting> settings;                 // SMPI's options for such a node alone
  std::shared_ptr<const Profile> speed_profile;  // null if it always has all of its speed
  double core_speed = 1;         // how many times as fast as a core of the machine that simulates
  bool speed_is_chosen = false;  // by the user, where it could have been left out
};

// Nodes come in groups of one kind, so that millions of them take no more memory than one.
struct Nodes {
  Names names;
  std::map<HostId, NodeKind> groups;   // each lasts from its first node up to the next group
  std::map<HostId, NodeKind> unusual;  // the nodes that differ from their group

  const NodeKind& kind(HostId node) const {
    const auto own = unusual.find(node);
    return (own != unusual.end() ? own : std::prev(groups.upper_bound(node)))->second;
  }

  // Gives the node a kind of its own, to be changed.
  NodeKind& single_out(HostId node) { return unusual.try_emplace(node, kind(node)).first->second; }
};

}  // namespace tutti::machine
