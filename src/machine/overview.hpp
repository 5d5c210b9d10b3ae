#pragma once

#include <span>
#include <string>

#include "machine/machine.hpp"

// What `tutti platform` prints.
namespace tutti::machine {

// `slots` has the host of each of a hostfile's slots, or is empty.
std::string overview(const Machine& platform, std::span<const HostId> slots);

// The cores of the ranks on the first rank's host. Both lists are by rank.
std::string describe_binding(const Machine& platform, std::span<const HostId> hosts,
                             std::span<const std::uint32_t> cores);

// Throws InputError.
std::string describe_route(const Machine& platform, HostId from, HostId to);

}  // namespace tutti::machine
