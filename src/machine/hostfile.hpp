#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::machine {

struct HostfileLine {
  HostId host;
  std::uint32_t slots;
};

// Throws InputError, with a suggestion, if there is none of this name.
HostId known_host(const Machine& platform, std::string_view name);

// Lines are "NAME", "NAME:SLOTS" (SMPI, MPICH) or "NAME slots=SLOTS" (Open MPI). Together they have
// at least one slot. Throws InputError.
std::vector<HostfileLine> read_hostfile(const Machine& platform, const std::string& path);

}  // namespace tutti::machine
