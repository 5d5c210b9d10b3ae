#pragma once

// What a rank does in a trace, whichever format that has.

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "coll/language/call.hpp"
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

namespace action {

struct Compute {
  double flops = 0;
  bool measured = true;  // rather than declared by the program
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
  std::int32_t sequence = 0;
  int boundary = 0;  // between the two groups of an intercommunicator
  bool control = false;
  std::string algorithm;  // empty unless the MPI library insists on one
};

struct Collective {
  Name name;
  std::unique_ptr<CollectiveCall> details;
};

struct Wait {
  std::vector<Name> names;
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
};

struct Pack {
  kernel::Packing packing;
};

}  // namespace action

using Action =
    std::variant<action::Compute, action::Sleep, action::ReadClock, action::Send, action::Receive,
                 action::Collective, action::Wait, action::WaitForAll, action::Test, action::Probe,
                 action::Cancel, action::Free, action::Pack>;

}  // namespace tutti::trace
