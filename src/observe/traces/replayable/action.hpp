#pragma once

// What a rank does in a trace, whichever format that has.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "coll/language/call.hpp"
#include "exec/window/command.hpp"
#include "kernel/packing.hpp"
#include "kernel/polls.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::trace {

// What a trace calls a request. Among a rank's requests of one name, the oldest is meant.
using Name = std::pair<std::int64_t, std::int64_t>;

// The members of a communicator. It lives as long as its trace.
using Group = std::vector<kernel::Rank>;

struct Neighbors {
  std::vector<int> sources;
  std::vector<int> destinations;
};

// A communicator's virtual topology. It lives as long as its trace.
struct Topology {
  bool cartesian = false;
  bool known_to_all = false;
  std::vector<Neighbors> of_rank;
};

// Where the recorded program called MPI.
struct Site {
  std::string function;
  std::uint64_t offset = 0;  // of the return address in its file, which no two runs differ in
  std::string place;         // such as "solve (heat.c:42)"; may be empty
};

// Sites are numbered from 1. This stands for what is no MPI call, such as the C library's sleep.
inline constexpr std::uint32_t outside_mpi = 0;

namespace action {

// The actions up to the next such one, or to the next burst, belong to one call.
struct Enter {
  std::uint32_t site = outside_mpi;
};

// MPI_Pcontrol.
struct Control {
  int level = 0;
  std::string name;
};

struct Compute {
  kernel::Work work;
  bool measured = true;  // rather than declared by the program

  static Compute of_flops(double flops, bool measured = true) {
    return {{flops, kernel::Work::flops}, measured};
  }
};

struct Sleep {
  double seconds = 0;
};

struct ReadClock {};

struct Send {
  Name name;
  kernel::Send message;
};

struct Receive {
  Name name;
  kernel::Receive message;
};

struct CollectiveCall {
  coll::Call call;  // without its surroundings
  const Group* group = nullptr;
  const Topology* topology = nullptr;
  kernel::ContextId context = kernel::world_context;
  int boundary = 0;  // between the two groups of an intercommunicator
  bool control = false;
  std::string algorithm;  // empty unless the MPI library insists on one
};

struct Collective {
  Name name;
  std::shared_ptr<const CollectiveCall> details;
  std::int32_t sequence = next_in_sequence;

  // One more than that of the rank's last on this communicator. A Trace gives the number instead.
  static constexpr std::int32_t next_in_sequence = -1;
};

// Whom a receive from any source met. A Trace puts that into the receive instead.
struct Matched {
  Name name;
  std::int32_t source = 0;
};

struct Wait {
  std::vector<Name> names;
};

// Unlike a wait, it leaves the request pending, and handles no message.
struct Await {
  Name name;
};

struct WaitForAll {
  std::vector<Name> except;
};

// A poll that costs time, and is over whatever it finds.
struct Test {
  enum Kind : std::uint8_t {
    retiring,  // the request is done with if it is complete
    keeping,
    unless_done,  // it found nothing when it was recorded, so it is left out if it would now
  };

  std::vector<Name> names;
  kernel::Poll poll = kernel::Poll::test;
  Kind kind = keeping;
};

struct Probe {
  kernel::Envelope pattern;
  bool until_found = true;  // else one poll, which is left out if the message is there
};

struct Cancel {
  Name name;
};

struct Free {
  Name name;
  bool sending = false;     // so a Drain waits for it
  std::int64_t buffer = 0;  // the attached one that it takes room in, if any
};

// Waits for the sends that the rank has freed so far, or starts a request that does.
struct Drain {
  std::optional<Name> name;
  std::int64_t buffer = 0;  // only for those in it, unless it is 0
};

struct Pack {
  kernel::Packing packing;
};

using Step = std::variant<kernel::Send, kernel::Receive, kernel::Packing>;

// A request that takes over some others. Once those are complete, the rank takes the steps in the
// background, and the request is complete when their messages are.
struct Join {
  Name name;
  std::vector<Name> parts;
  bool has_steps = false;  // they stand later in the trace, and a Trace brings them here
  std::vector<Step> steps;
};

// One of those steps where it stands, or their end.
struct Deferred {
  std::optional<Name> join;  // none once it has been brought there
  std::optional<Step> step;
};

struct OpenWindow {
  kernel::ContextId context = 0;
  const Group* group = nullptr;
  int member = 0;
};

struct CloseWindow {
  kernel::ContextId context = 0;
};

// The rank's last reading of the clock is the date of the locks that it asks for from now on.
struct DateLocks {
  kernel::ContextId context = 0;
};

// What packing costs at the two ends of a one-sided access.
struct AccessPackings {
  kernel::Packing operand;  // at the origin
  kernel::Packing result;
  kernel::Packing gathered;  // at the target
  kernel::Packing scattered;
};

struct Access {
  kernel::ContextId context = 0;
  int target = 0;
  exec::WindowCommand command;
  std::shared_ptr<const AccessPackings> packings;
  std::optional<Name> name;
};

struct Flush {
  kernel::ContextId context = 0;
  int target = exec::all_targets;
  bool local = false;
};

}  // namespace action

using Action =
    std::variant<action::Enter, action::Control, action::Compute, action::Sleep, action::ReadClock,
                 action::Send, action::Receive, action::Collective, action::Matched, action::Wait,
                 action::Await, action::WaitForAll, action::Test, action::Probe, action::Cancel,
                 action::Free, action::Drain, action::Pack, action::Join, action::Deferred,
                 action::OpenWindow, action::CloseWindow, action::DateLocks, action::Access,
                 action::Flush>;

}  // namespace tutti::trace
