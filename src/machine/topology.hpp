#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "machine/link.hpp"

namespace tutti::machine {

// The platform declares no way between two hosts.
class NoRoute : public InputError {
 public:
  using InputError::InputError;
};

// The parts of the network that hold a host. Hosts with equal ids are in the same part.
struct Enclosures {
  std::uint32_t leaf = 0;   // its switch or router
  std::uint32_t group = 0;  // its pod in a fat tree, its group in a dragonfly
};

// How hosts are joined, and which links a message takes between them.
class Topology {
 public:
  virtual ~Topology() = default;

  // For the description, such as "2-level fat tree".
  virtual std::string name() const = 0;

  // Appends the links that a message crosses, in order. Throws InputError if there is no way.
  virtual void route(HostId from, HostId to, Route& links) const = 0;

  // Drawings of the network and algorithms that follow its shape use these three.
  virtual std::optional<Ends> link_ends(LinkId /*link*/) const { return std::nullopt; }
  virtual Enclosures enclosures(HostId /*host*/) const { return {}; }
  virtual std::vector<std::uint32_t> torus_shape() const { return {}; }

  // A router is the way in and out for other zones. Without one, a host serves.
  virtual bool has_router() const { return false; }
  virtual void route_to_router(HostId /*from*/, Route& /*links*/) const {}
  virtual void route_from_router(HostId /*to*/, Route& /*links*/) const {}
};

}  // namespace tutti::machine
