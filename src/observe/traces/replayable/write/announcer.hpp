#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "coll/language/call.hpp"
#include "kernel/packing.hpp"
#include "kernel/port.hpp"

namespace tutti::trace {

// What a collective is called on.
struct Setting {
  kernel::ContextId context = kernel::world_context;
  std::int32_t sequence = 0;
  bool control = false;
  std::string_view algorithm;  // empty unless the MPI library insists on one
  int boundary = 0;            // between the two groups of an intercommunicator
  std::int64_t group = 0;      // the same for the same members, within one process
  std::function<kernel::Rank(int)> member;
};

// The kernel sees only the messages of a collective, and a trace must have the call. So the ranks
// write those lines, and pass them to the Recorder as notes.
class Announcer {
 public:
  Announcer(kernel::Port& port, kernel::Rank ranks) : port_(port), ranks_(ranks) {}

  // The next request that the running rank opens is this call's.
  void announce(const coll::Call& call, const Setting& setting);

  void announce(kernel::Packing packing);

 private:
  const std::string& group_field(const Setting& setting, int size);
  void define_neighbors(const coll::Call& call, kernel::ContextId context);

  kernel::Port& port_;
  kernel::Rank ranks_;
  std::map<std::int64_t, std::string> group_fields_;
  std::set<std::pair<kernel::ContextId, int>> with_neighbors_;
};

}  // namespace tutti::trace
