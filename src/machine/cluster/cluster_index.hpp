#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "machine/cluster/host_names.hpp"

namespace tutti::machine {

// Finds a name among the hosts of many clusters, without listing them.
class ClusterIndex {
 public:
  // The names must outlive the index. Throws InputError if one is taken by a cluster with the same
  // prefix and suffix.
  void add(const HostNames& names, HostId first_host);

  // Throws InputError if two clusters have such a host.
  std::optional<HostId> find(std::string_view name) const;

  // Throws InputError if these names overlap those of a cluster with another prefix or suffix, as
  // "n1" + 0-9 does with "n" + 10-19. Call it for each cluster, once all are there.
  void check_apart(const HostNames& names) const;

 private:
  struct Run {
    std::uint64_t first;
    const HostNames* names;
    HostId first_host;
  };

  using Affixes = std::pair<std::string_view, std::string_view>;

  std::optional<HostId> find_number(const Affixes& affixes, std::uint64_t number) const;

  std::map<Affixes, std::map<std::uint64_t, Run>> runs_;  // by their last numbers
  std::set<std::size_t> prefix_lengths_;
};

}  // namespace tutti::machine
