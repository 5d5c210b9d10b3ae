#include "machine/cluster/cluster_index.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

[[noreturn]] void refuse_shared_name(std::string_view name) {
  throw InputError("two clusters have a host {}; give each its own prefix or radical", quote(name));
}

}  // namespace

void ClusterIndex::add(const HostNames& names, HostId first_host) {
  prefix_lengths_.insert(names.prefix().size());
  std::map<std::uint64_t, Run>& runs = runs_[{names.prefix(), names.suffix()}];
  for (const NumberRange& range : names.ranges()) {
    const auto next = runs.lower_bound(range.first);
    if (next != runs.end() && next->second.first <= range.last)
      refuse_shared_name(names.name_of_number(std::max(range.first, next->second.first)));
    runs.emplace(range.last, Run{range.first, &names, first_host});
  }
}

// Any run of digits in the name may be its number.
std::optional<HostId> ClusterIndex::find(std::string_view name) const {
  std::optional<HostId> found;
  for (const std::size_t before : prefix_lengths_) {
    for (std::size_t digits = 1; before + digits <= name.size(); ++digits) {
      const std::optional<std::uint64_t> number = parse_whole_number(name.substr(before, digits));
      if (!number || (digits > 1 && name[before] == '0')) break;
      const auto host =
          find_number({name.substr(0, before), name.substr(before + digits)}, *number);
      if (host && found) refuse_shared_name(name);
      if (host) found = host;
    }
  }
  return found;
}

std::optional<HostId> ClusterIndex::find_number(const Affixes& affixes,
                                                std::uint64_t number) const {
  const auto runs = runs_.find(affixes);
  if (runs == runs_.end()) return std::nullopt;
  const auto entry = runs->second.lower_bound(number);
  if (entry == runs->second.end()) return std::nullopt;
  const Run& run = entry->second;
  const std::optional<HostId> host = run.names->find_number(number);
  if (!host) return std::nullopt;
  return run.first_host + *host;
}

// Numbers of equal length are an interval under any prefix, and of two intervals that overlap, one
// has an end in the other.
void ClusterIndex::check_apart(const HostNames& names) const {
  if (runs_.size() == 1) return;
  for (const NumberRange& range : names.ranges()) {
    for (std::uint64_t lowest = 0, limit = 10; lowest <= range.last; lowest = limit, limit *= 10) {
      if (limit <= range.first) continue;
      find(names.name_of_number(std::max(lowest, range.first)));
      find(names.name_of_number(std::min(limit - 1, range.last)));
    }
  }
}

}  // namespace tutti::machine
