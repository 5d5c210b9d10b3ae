#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::machine {

// The parts of a node that hold several cores, from the largest.
enum class NodePart : std::uint8_t { socket, domain, cache };

// Cores with the same number here share such a part. It grows with the core's own.
std::uint32_t part_holding(const Inside& inside, std::uint32_t core, NodePart part);

// How the ranks of a node take its cores, in the order of their numbers.
enum class Binding : std::uint8_t {
  compact,  // one core after another
  spread,   // each rank has an equal run of cores, and runs on the first
};

// The core of each rank. `hosts` has the host of each. Ranks are spread as if a node had at least
// `slots` of them, so that one that is partly filled is bound like the others.
std::vector<std::uint32_t> bind_ranks(const Machine& platform, std::span<const HostId> hosts,
                                      Binding binding, std::uint32_t slots = 0);

// The same, as --bind says. Throws InputError.
std::vector<std::uint32_t> bind_ranks(const Machine& platform, std::span<const HostId> hosts,
                                      std::string_view rule, std::uint32_t slots = 0);

}  // namespace tutti::machine
