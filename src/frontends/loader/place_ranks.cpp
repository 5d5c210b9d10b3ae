#include "frontends/loader/place_ranks.hpp"

#include <set>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "frontends/loader/placement_rule.hpp"

namespace tutti::loader {
namespace {

using HostList = std::vector<machine::HostId>;

void add_slots(HostList& list, machine::HostId host, std::uint64_t slots) {
  if (slots > scenario::most_ranks - list.size())
    throw InputError("the hosts have more than {} slots", scenario::most_ranks);
  list.insert(list.end(), slots, host);
}

// "a,b:2". Scripts written for one machine say "localhost".
HostList listed_hosts(const std::string& text, const machine::Machine& platform) {
  HostList list;
  for (const std::string_view entry : split(text, ',')) {
    const std::string_view name = entry.substr(0, entry.find(':'));
    const std::uint64_t slots =
        name == entry ? 1 : parse_whole_number(entry.substr(name.size() + 1)).value_or(0);
    if (slots == 0) throw InputError("--hosts: {} is not NAME or NAME:SLOTS", quote(entry));
    const machine::HostId first = platform.first_hosts(1).front();
    const std::optional<machine::HostId> host = platform.find_host(name);
    if (!host && name != "localhost") {
      throw InputError("--hosts: the platform has no host {}; its first is {}", quote(name),
                       quote(platform.host_name(first)));
    }
    add_slots(list, host.value_or(first), slots);
  }
  return list;
}

HostList host_list(const scenario::Options& options, const machine::Machine& platform) {
  if (!options.hosts.empty()) return listed_hosts(options.hosts, platform);
  std::optional<std::uint32_t> ranks;
  if (options.ranks > 0) ranks = options.ranks;
  if (options.hostfile.empty()) return machine::Placement::by_default(platform, ranks).hosts();
  if (options.ranks_per_host > 0 || !options.placement.empty()) ranks.reset();
  return machine::Placement::from_hostfile(platform, options.hostfile, ranks).hosts();
}

HostList with_equal_slots(const HostList& hosts, const scenario::Options& options) {
  HostList list;
  std::set<machine::HostId> seen;
  for (const machine::HostId host : hosts) {
    if (options.ranks > 0 && std::ssize(list) >= options.ranks) break;
    if (seen.insert(host).second) add_slots(list, host, options.ranks_per_host);
  }
  return list;
}

}  // namespace

machine::Placement place_ranks(const scenario::Options& options, const machine::Machine& platform,
                               bool fills_cores) {
  const PlacementRule rule(options.placement.empty() ? "block" : options.placement);
  const bool listed = !options.hosts.empty() || !options.hostfile.empty();
  const bool by_rule = !listed && (fills_cores || !options.placement.empty());
  HostList list = by_rule ? rule.take_slots(platform, options.ranks, options.ranks_per_host)
                          : host_list(options, platform);
  if (!by_rule && options.ranks_per_host > 0) list = with_equal_slots(list, options);
  if (listed) rule.arrange(list);
  const std::size_t ranks = options.ranks > 0 ? options.ranks : list.size();
  return machine::Placement::in_turn(std::move(list), ranks);
}

}  // namespace tutti::loader
