#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/cluster/cluster_index.hpp"

// How files name and count nodes. What is wrong is refused with an InputError.
namespace tutti::machine {

inline constexpr std::size_t max_listed_names = std::size_t{1} << 20;

// The name of a host, link or zone, which may be neither empty nor too long.
std::string checked_name(std::string_view name);

std::uint32_t parse_count(std::string_view text);              // from 1 to max_hosts
std::vector<NumberRange> parse_ranges(std::string_view text);  // such as "0-7,12"

// Appends names in Slurm's spelling: "n[01-03,7],login" is n01, n02, n03, n7 and login.
void expand_names(std::string_view text, std::vector<std::string>& names);

// The names of nodes or switches, numbered from zero in the order in which they are added.
class Names {
 public:
  Names() = default;

  // node-0, node-1 and so on.
  explicit Names(HostId count) { add(HostNames("node-", {{0, count - 1}}, "")); }

  // These give the number of the first that they add.
  HostId add(const std::string& name);
  HostId add(const HostNames& numbered);

  HostId count() const { return count_; }
  std::string name(HostId index) const;
  std::optional<HostId> find(std::string_view name) const;
  const ClusterIndex& numbered() const { return numbered_; }

  // The first `count` when the names are sorted as strings. `left_out` is sorted, and holds results
  // of `add`.
  std::vector<HostId> first_by_name(HostId count, std::span<const HostId> left_out) const;

  // The end of a message about a name that is not here.
  std::string advice_on(std::string_view name) const;

 private:
  // What one `add` brought.
  struct Run {
    HostId first;
    std::string name;
    std::shared_ptr<const HostNames> numbered;  // in place of `name`
  };

  HostId append(Run run, HostId count);

  HostId count_ = 0;
  std::vector<Run> runs_;
  std::map<std::string, HostId, std::less<>> listed_;
  ClusterIndex numbered_;
};

}  // namespace tutti::machine
