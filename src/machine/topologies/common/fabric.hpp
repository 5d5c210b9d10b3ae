#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "machine/figures.hpp"
#include "machine/link_table.hpp"
#include "machine/names.hpp"
#include "machine/topologies/common/entry.hpp"
#include "machine/topologies/common/shapes.hpp"

// How a topology reads its keys. The file topologies/NAME.cpp defines read_NAME(), and the build
// lists it as `topology = "NAME"`, with hyphens for underscores and "+" for "_plus". All steps
// throw InputError.
namespace tutti::machine {

// What a topology is built from.
struct FabricRequest {
  Entry root;
  Entry network;
  std::optional<Names> names;  // of the nodes, unless the file leaves their number open
  HostId needed;               // by the ranks
  std::uint32_t nics = 1;      // of a node; each has its own cable of network.bandwidth

  std::optional<HostId> stated() const {
    return names ? std::optional(names->count()) : std::nullopt;
  }
  HostId wanted() const { return stated().value_or(needed); }

  // For a topology that cannot grow by itself.
  const Names& required_names() const;
};

// What [network] describes.
struct Fabric {
  std::unique_ptr<Topology> topology;
  HostId nodes = 0;
  LinkTable links;
  std::function<std::set<LinkId>(HostId node)> links_of;  // empty if they are not known
  std::string figures;                                    // for the description
};

struct TopologyKind {
  const char* name;
  Fabric (*read)(const FabricRequest& request);
};

std::span<const TopologyKind> topology_kinds();

// [4, 4, 8], or "4,4,8" as it comes from the command line.
Counts read_counts(const Entry& list);

// One text in Slurm's spelling, or a list of them.
std::vector<std::string> read_names(const Entry& list);

// The key `routing`. A topology that has no such choice of paths takes the nearest that it has.
enum class Paths : std::uint8_t {
  one,       // "static"
  smpi,      // as in XML
  spread,    // all the shortest paths
  adaptive,  // those and detours
};

Paths read_paths(const Entry& network);

inline bool is_spread(Paths paths) {
  return paths == Paths::spread || paths == Paths::adaptive;
}

// The seed, if messages are to use all the shortest paths.
std::optional<std::uint64_t> read_spread(const Entry& network);

inline std::uint32_t divided_up(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

// Refuses keys of [network] but these and those that every topology has.
void allow_network_keys(const Entry& network, std::vector<std::string> keys);

// The groups of a dragonfly.
struct Groups {
  std::uint32_t count;
  std::uint32_t cables;  // between two of them
  HostId nodes;
  HostId room;  // for nodes
};

// What the topologies with computed routes have in common.
class ShapeReader {
 public:
  using Make = std::function<std::unique_ptr<Topology>(const Wiring&, LinkNumbering&)>;

  // `keys` are those of this topology alone.
  ShapeReader(const FabricRequest& request, std::vector<std::string> keys);

  Paths paths() const { return paths_; }

  // How many nodes the shape holds, which must be at least those that are stated.
  HostId room_in(const Counts& factors, std::optional<HostId> stated) const;

  // Reads `groups` and `group_cables`. The factors give the nodes of one group.
  Groups groups_of(const Counts& factors) const;

  // `families` names the cables in the order in which the topology numbers them.
  Fabric build(HostId nodes, const std::vector<std::string>& families, const Make& make) const;

  // For a shape whose first family, "port", has as many cables for each of `room` nodes, and whose
  // other families join switches.
  Fabric build_switched(HostId nodes, HostId room, const std::vector<std::string>& families,
                        const Make& make) const;

 private:
  const FabricRequest& request_;
  Entry network_;
  Paths paths_;
  Wiring wiring_;
};

// The links of the [link.NAME] tables. What a table leaves out comes from [network], whose
// bandwidth counts once for each NIC.
class DeclaredLinks {
 public:
  explicit DeclaredLinks(const FabricRequest& request)
      : network_(request.network), nics_(request.nics) {}

  Cables declare(const Entry& link, std::uint64_t cables);

  const Link& operator[](LinkId id) const { return by_id_[id]; }
  const LinkTable& table() const { return table_; }
  std::string figures() const;

 private:
  Entry network_;
  std::uint32_t nics_;
  LinkNumbering numbering_;
  LinkTable table_;
  std::vector<Link> by_id_;
  std::uint64_t cables_ = 0;
};

}  // namespace tutti::machine
