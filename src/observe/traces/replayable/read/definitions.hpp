#pragma once

#include <map>
#include <string>

#include "observe/traces/replayable/action.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// The lines of a trace of Tutti's that belong to no rank. All throw InputError.
class Definitions {
 public:
  void define(Words words);

  kernel::Rank ranks() const { return ranks_; }
  bool has_end() const { return ended_; }

  // A list of ranks, or the name of one. All ranks if it is empty.
  const Group& group(std::string_view word);

  // Of a communicator with so many members.
  const Topology& topology(kernel::ContextId context, int members);

 private:
  void read_header(std::string_view keyword, Words words);
  void define_neighbors(Words words);
  Group read_group(std::string_view list) const;

  struct Edges {
    Topology topology;
    std::map<int, Neighbors> defined;  // until the topology is first used
  };

  bool has_version_ = false;
  bool ended_ = false;
  kernel::Rank ranks_ = 0;
  std::map<std::string, Group, std::less<>> groups_;
  std::map<kernel::ContextId, Edges> edges_;
};

}  // namespace tutti::trace
