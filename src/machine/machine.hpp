#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/gpus.hpp"
#include "machine/link_table.hpp"
#include "machine/nodes.hpp"
#include "machine/topology.hpp"

namespace tutti::machine {

// A link whose bandwidth or latency follows a profile.
struct ChangingLink {
  LinkId id;
  double Link::*figure;
  const Profile* profile;
};

// The link from a host to itself.
struct Loopback {
  Link link;      // of the first host
  bool per_host;  // whether the others have the ids after it, or this one too
};

// What every reader of platforms fills in.
struct PlatformParts {
  std::string description;
  std::vector<std::string> outline;
  Nodes nodes;
  bool filled_by_name = false;   // whether ranks take the hosts in the order of their names
  std::vector<HostId> left_out;  // if so, the sorted first hosts of the groups that get no rank
  LinkTable links;
  LinkId implicit_links = 0;                 // how many of the last links no file declares
  std::vector<ChangingLink> changing_links;  // the topology owns their profiles
  std::optional<Loopback> loopback;          // without one, the topology routes a host to itself
  std::shared_ptr<const Topology> topology;
  Gpus gpus;
};

// Factors on all of a machine's declared links, and on all its nodes.
struct Scaling {
  LinkFactors links;
  double speed = 1;  // in flop/s
  double memory = 1;
};

// A machine: its nodes, its links, and the topology that routes messages over them.
class Machine {
 public:
  explicit Machine(PlatformParts parts) : parts_(std::move(parts)) {}

  // Plain nodes and numbered links around any topology.
  Machine(HostId hosts, LinkId links, std::shared_ptr<const Topology> topology);

  // A link that follows a profile keeps to it.
  Machine scaled(const Scaling& scaling) const;

  // One line for the summary, such as "fat tree 'lab' of 1024 hosts".
  std::string description() const { return parts_.description; }

  // A line for each zone, indented by its depth; none for a lone cluster.
  std::vector<std::string> outline() const { return parts_.outline; }

  HostId host_count() const { return parts_.nodes.names.count(); }
  std::string host_name(HostId host) const { return parts_.nodes.names.name(host); }
  std::optional<HostId> find_host(std::string_view name) const {
    return parts_.nodes.names.find(name);
  }
  double host_speed(HostId host) const { return kind(host).speed; }  // flop/s of one core; may be 0
  std::uint32_t host_cores(HostId host) const { return inside(host).cores; }
  const Inside& inside(HostId host) const { return kind(host).inside; }
  const Gpus& gpus() const { return parts_.gpus; }

  const std::optional<Power>& power(HostId host) const { return kind(host).power; }

  // The fraction of its speed that the host has over time, or null if it always has all of it.
  const Profile* speed_profile(HostId host) const { return kind(host).speed_profile.get(); }

  // How many times as fast as this machine's its cores are.
  double core_speed(HostId host) const { return kind(host).core_speed; }
  bool has_chosen_speed(HostId host) const { return kind(host).speed_is_chosen; }

  // SMPI's options for this host alone. Hosts of one kind give the same span.
  std::span<const Setting> host_settings(HostId host) const { return kind(host).settings; }

  // A sample with every kind of host, and with the first and last of each group.
  std::vector<HostId> unlike_hosts() const;

  // The first `count` hosts, in the order in which ranks fill them when there is no hostfile. They
  // are fewer, but not none, if some hosts cannot take a rank.
  std::vector<HostId> first_hosts(HostId count) const;

  Enclosures enclosures(HostId host) const { return parts_.topology->enclosures(host); }

  // The sizes of a torus's dimensions, of which the first varies fastest in a HostId; else empty.
  std::vector<std::uint32_t> torus_shape() const { return parts_.topology->torus_shape(); }

  LinkId link_count() const { return parts_.links.count(); }
  LinkId declared_link_count() const { return link_count() - parts_.implicit_links; }
  std::string link_name(LinkId link) const { return parts_.links.name(link); }

  // Nothing for a loopback, or for a link that is known only by the routes that list it.
  std::optional<Ends> link_ends(LinkId link) const { return parts_.topology->link_ends(link); }

  std::vector<ChangingLink> changing_links() const { return parts_.changing_links; }

  // Appends the links that a message crosses, in order: at least one. A link may come twice.
  // Throws NoRoute, or another InputError if the route is declared but cannot be taken.
  void route(HostId from, HostId to, Route& links) const;

 private:
  const NodeKind& kind(HostId host) const { return parts_.nodes.kind(host); }

  PlatformParts parts_;
};

}  // namespace tutti::machine
