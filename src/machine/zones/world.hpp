#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/build.hpp"
#include "machine/zones/zone.hpp"

namespace tutti::machine {

// One host, or all those of a cluster.
struct HostGroup {
  HostId first = 0;
  Point point;  // of the first
};

// What a name stands for. Hosts, routers and zones share their names; links have their own.
struct Named {
  Point point;  // of a zone, its place in its parent
  const Zone* zone = nullptr;
  std::optional<HostId> host;
};

struct NamedLink {
  Link link;
  bool duplex = false;  // if so, `link` is the way up, and the next id is the way down
  bool wireless = false;
};

// All that a platform file declares. Whatever adds to it throws InputError for a name that is
// taken, or past the limits.
class World {
 public:
  World() { zones_.emplace_back(); }

  // The zone around the file's outermost ones.
  Zone& root() { return zones_.front(); }
  Zone& add_zone(Zone& parent, const std::string& name, Routing routing);
  void add_cluster(Zone& parent, const std::shared_ptr<const Cluster>& cluster);
  Member& add_router(Zone& zone, const std::string& name);
  Member& add_host(Zone& zone, const std::string& name, NodeKind kind);
  NamedLink add_link(const std::string& name, const LinkSpec& spec, bool duplex,
                     bool wireless = false);

  LinkNumbering& numbering() { return numbering_; }

  // Call it once all is declared. Throws InputError if a cluster's host has the name of another
  // thing.
  void finish();

  // The cluster, if it has all the hosts.
  std::shared_ptr<const Cluster> lone_cluster() const;

  HostId host_count() const { return nodes.names.count(); }
  const std::deque<Zone>& zones() const { return zones_; }
  const std::vector<HostGroup>& groups() const { return groups_; }
  Point point_of(HostId host) const;
  std::optional<Ends> link_ends(LinkId link) const;

  std::optional<Named> find(std::string_view name) const;
  std::optional<NamedLink> find_link(std::string_view name) const;

  // Those that are declared one by one, in alphabetical order.
  std::vector<std::string> names() const;
  std::vector<std::string> link_names() const;

  // The platform takes these two away. Routes do not need them.
  Nodes nodes;
  LinkTable link_table;

  std::map<LinkId, std::shared_ptr<const Profile>> bandwidth_profiles;
  std::map<LinkId, std::shared_ptr<const Profile>> latency_profiles;

 private:
  void declare(const std::string& name, const Named& named);
  void declare_link(const std::string& name, const NamedLink& link);
  void add_group(HostId first, Point point, NodeKind kind);

  std::deque<Zone> zones_;  // each after its parent
  std::vector<std::shared_ptr<const Cluster>> clusters_;
  std::vector<HostId> first_hosts_;  // of the clusters
  std::vector<HostGroup> groups_;
  std::map<std::string, Named, std::less<>> names_;

  LinkNumbering numbering_;
  std::map<std::string, NamedLink, std::less<>> links_;
};

// The world must be finished, and have a host. Throws InputError.
std::unique_ptr<Machine> make_platform(const std::shared_ptr<World>& world,
                                       const BuildOptions& options, Remarks& remarks);

}  // namespace tutti::machine
