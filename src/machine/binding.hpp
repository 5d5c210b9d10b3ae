#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::machine {

// How the ranks of a node take its cores, in the order of their numbers.
enum class Binding : std::uint8_t {
  compact,  // one core after another
  spread,   // each rank has an equal run of cores, and runs on the first
};

// The core of each rank. `hosts` has the host of each.
std::vector<std::uint32_t> bind_ranks(const Machine& platform, std::span<const HostId> hosts,
                                      Binding binding);

}  // namespace tutti::machine
