#include "observe/traces/chakra/groups.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::chakra {

trace::Group GroupFinder::everybody() const {
  trace::Group all(trace_.ranks);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

trace::Group GroupFinder::members_of(const DeclaredGroup& declared) const {
  const std::vector<std::int64_t>& listed = declared.members;
  if (listed.empty()) return everybody();
  const auto [least, most] = std::ranges::minmax(listed);
  if (least < 0 || std::set(listed.begin(), listed.end()).size() < listed.size())
    throw InputError("group {} has a negative rank, or one rank twice", quote(declared.name));
  if (most >= trace_.ranks || (files_ == 1 && std::ssize(listed) != trace_.ranks)) {
    throw InputError("group {} has {}, up to rank {}, but the trace has {} for {}",
                     quote(declared.name), counted(listed.size(), "member"), most,
                     counted(files_, "file"), counted(trace_.ranks, "rank"));
  }
  return {listed.begin(), listed.end()};
}

// A group that no file declares has the ranks that use it. One without a name has all.
std::int32_t GroupFinder::find(const LoneGraph& lone, kernel::Rank rank, const std::string& name) {
  const auto declared = std::ranges::find(lone.groups, name, &DeclaredGroup::name);
  const bool is_declared = declared != lone.groups.end();
  const auto [entry, is_new] = known_.try_emplace(
      {name, is_declared ? std::optional(declared->members) : std::nullopt}, trace_.groups.size());
  if (is_new) trace_.groups.push_back({name, {}});

  trace::Group& members = trace_.groups[entry->second].members;
  if (is_declared) {
    if (is_new) members = members_of(*declared);
    if (!declared->members.empty() && std::ranges::count(members, rank) == 0)
      throw InputError("it has a collective in group {}, but is no member", quote(name));
  } else if (name.empty() || files_ == 1) {
    if (is_new) members = everybody();
  } else {
    members.push_back(rank);
  }
  return entry->second;
}

void GroupFinder::add(LoneGraph& lone, kernel::Rank rank) {
  std::map<std::int32_t, std::int32_t> by_name;
  for (trace::Node& node : lone.graph.nodes) {
    if (node.kind != trace::Node::collective) continue;
    const auto [entry, is_new] = by_name.try_emplace(node.peer);
    if (is_new) entry->second = find(lone, rank, names_.all[node.peer]);
    node.peer = entry->second;
  }
}

}  // namespace tutti::chakra
