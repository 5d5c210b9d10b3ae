#pragma once

#include "observe/traces/chakra/graph_builder.hpp"

namespace tutti::chakra {

// Finds the members of the groups that collectives name, and gives each collective its group in
// place of the name. The files must be added in the order of ranks. All throw InputError.
class GroupFinder {
 public:
  // `names` are numbered as in the collectives. The trace must have its number of ranks.
  GroupFinder(trace::Graphs& trace, const Texts& names, std::size_t files)
      : trace_(trace), names_(names), files_(files) {}

  void add(LoneGraph& lone, kernel::Rank rank);

 private:
  std::int32_t find(const LoneGraph& lone, kernel::Rank rank, const std::string& name);
  trace::Group members_of(const DeclaredGroup& declared) const;
  trace::Group everybody() const;

  trace::Graphs& trace_;
  const Texts& names_;
  std::size_t files_;

  // By name and declared members. The same name may stand for several groups side by side.
  std::map<std::pair<std::string, std::optional<std::vector<std::int64_t>>>, std::int32_t> known_;
};

}  // namespace tutti::chakra
