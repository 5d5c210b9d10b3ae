#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "exec/members.hpp"
#include "kernel/port.hpp"
#include "observe/traces/replayable/action.hpp"
#include "observe/traces/replayable/course.hpp"

namespace tutti::trace {

// A rank in a communicator.
struct Membership {
  kernel::ContextId context = kernel::world_context;
  const exec::Members& members;
  std::int64_t group = 0;  // the same for the same members, within one process
  int size = 0;
  int me = 0;
};

// What else there is to know of a collective.
struct Setting {
  std::int32_t sequence = 0;
  bool control = false;
  std::string_view algorithm;  // empty unless the MPI library insists on one
  int boundary = 0;            // between the two groups of an intercommunicator
};

// The kernel sees only messages. Where those depend on the machine or on the order of events, a
// trace must have the call instead. So the ranks write those lines, and pass them to the Recorder
// as notes. Each function is named after the action that it writes.
class Announcer {
 public:
  using RequestId = kernel::RequestId;

  Announcer(kernel::Port& port, kernel::Rank ranks) : port_(port), ranks_(ranks) {}

  // The next request that the running rank opens is this call's.
  void collective(const coll::Call& call, const Membership& membership, const Setting& setting);

  void pack(kernel::Packing packing);
  void influence(Influence influence);

  // The rank goes on watching the request. `buffer` numbers an attached one, from 1.
  void free(RequestId request, bool sending, std::int64_t buffer = 0);
  void drain(std::optional<RequestId> request = {}, std::int64_t buffer = 0);

  // `whole` has been opened, and is closed once the parts are complete.
  void join(RequestId whole, std::span<const RequestId> parts);

  // The same, where the rank takes some more steps once the parts are complete. Those are what it
  // does between `resume` and `join`.
  void defer(RequestId whole, std::span<const RequestId> parts);
  void resume(RequestId whole);

  // The first comes before the window's first message.
  void window(const Membership& membership);
  void close_window(kernel::ContextId context);
  void date_locks(kernel::ContextId context);
  void access(kernel::ContextId context, int target, const exec::WindowCommand& command,
              const action::AccessPackings& packings, std::optional<RequestId> tracker);
  void flush(kernel::ContextId context, int target, bool local);

 private:
  void note(std::string_view line, std::optional<RequestId> request = {});
  void hand_over(std::string_view verb, RequestId whole, std::span<const RequestId> parts);
  void add_membership(std::string& line, const Membership& membership);
  const std::string& group_field(const Membership& membership);
  void define_neighbors(const coll::Call& call, kernel::ContextId context);

  kernel::Port& port_;
  kernel::Rank ranks_;
  Course told_;
  std::map<std::int64_t, std::string> group_fields_;
  std::set<std::pair<kernel::ContextId, int>> with_neighbors_;
  std::map<std::pair<kernel::Rank, kernel::ContextId>, std::int64_t> sequences_;  // the next
};

}  // namespace tutti::trace
