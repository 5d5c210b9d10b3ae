#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "machine/cluster/cluster.hpp"
#include "machine/topologies/common/shortest_paths.hpp"

namespace tutti::machine {

struct Zone;

// A host or a router.
struct Point {
  const Zone* zone = nullptr;
  MemberId member = 0;

  bool operator==(const Point&) const = default;
};

// A declared route. Between two zones, its ends are their gateways.
struct Passage {
  Point entry;
  Point exit;
  Route links;
  std::string fault;  // why no message may take it; mostly empty
};

using Coordinates = std::array<double, 3>;  // milliseconds: a place in a plane, and a height

// A host, a router or a zone, as the zone around it sees it.
struct Member {
  std::string name;
  const Zone* inside = nullptr;  // if it is a zone
  std::optional<Link> up;        // its own links, in a star or among peers
  std::optional<Link> down;
  std::optional<Coordinates> coordinates;
};

enum class Routing : std::uint8_t { full, floyd, dijkstra, star, vivaldi, wifi, none, computed };

struct Zone {
  using Ends = std::pair<MemberId, MemberId>;

  std::string name;
  Routing routing = Routing::full;
  const Zone* parent = nullptr;
  MemberId place = 0;  // among its parent's members
  int depth = 0;

  // With computed routing, the members are the cluster's hosts and then its router.
  std::vector<Member> members;
  const Cluster* cluster = nullptr;

  std::vector<Passage> passages;           // in the order of their declaration
  std::map<Ends, std::uint32_t> declared;  // indices of the above
  std::unique_ptr<ShortestPaths> chains;   // of passages, for Floyd's and Dijkstra's routing
  std::optional<Link> backbone;

  std::map<Ends, Passage> bypasses;
  std::map<std::pair<const Zone*, const Zone*>, Passage> zone_bypasses;

  MemberId add(Member member);
  std::string member_name(MemberId member) const;
  bool holds(const Zone* other) const;  // at any depth, itself included

  // Call it once all the passages are there.
  void finish();
};

// As a platform file spells it.
std::string_view name_of(Routing routing);

}  // namespace tutti::machine
