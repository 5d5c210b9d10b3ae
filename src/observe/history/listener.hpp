#pragma once

#include <cstdint>
#include <string_view>

#include "base/time.hpp"
#include "kernel/port.hpp"
#include "observe/profile/splits.hpp"

namespace tutti::observe {

using SiteId = std::uint32_t;
using RegionId = std::uint32_t;

// Of the time that belongs to no call.
inline constexpr SiteId no_site = 0;

// What a rank is in. Regions nest, and the others lie side by side within the innermost.
struct State {
  enum Kind : std::uint8_t { computation, call, region };

  Kind kind = computation;
  std::uint32_t id = 0;  // of the function or the region
};

// One of the program's or of its collectives'; MPI's own housekeeping is left out.
struct Message {
  std::uint64_t serial = 0;  // from 1
  sim::Time sent = 0;
  std::uint64_t bytes = 0;
  kernel::Rank from = 0;
  kernel::Rank to = 0;
  kernel::ContextId context = 0;
  std::int32_t tag = 0;
  bool crosses_network = true;
};

// Is told the history of a run as it goes. Each state that begins also ends.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void began(kernel::Rank rank, State state, sim::Time time) = 0;
  virtual void ended(kernel::Rank rank, State state, sim::Time time) = 0;

  // The request is the sender's, and then the receiver's.
  virtual void sent(const Message& message, kernel::RequestId request) = 0;
  virtual void arrived(const Message& message, kernel::RequestId request, sim::Time time) = 0;

  // A receive is posted. It may get one of MPI's own messages, and then nothing arrives.
  virtual void expected(kernel::Rank /*rank*/, kernel::RequestId /*request*/, sim::Time /*time*/) {}

  // Of a send or a receive, after any arrival.
  virtual void completed(kernel::Rank /*rank*/, kernel::RequestId /*request*/, bool /*cancelled*/,
                         sim::Time /*time*/) {}

  // A rank's spans follow each other without a gap, up to the end of the run.
  virtual void spent(kernel::Rank /*rank*/, Activity /*activity*/, SiteId /*site*/,
                     sim::Time /*begin*/, sim::Time /*end*/) {}

  virtual void read_clock(kernel::Rank /*rank*/, sim::Time /*time*/) {}

  // A rank's part in a collective begins and ends. The request stands for it meanwhile.
  virtual void joined(kernel::Rank /*rank*/, kernel::RequestId /*request*/,
                      const kernel::CollectivePart& /*part*/, std::string_view /*name*/,
                      sim::Time /*time*/) {}
  virtual void parted(kernel::RequestId /*request*/, sim::Time /*time*/) {}
};

}  // namespace tutti::observe
