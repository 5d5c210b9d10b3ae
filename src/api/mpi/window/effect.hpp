#pragma once

// What a command does to the target's memory.

#include <optional>

#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/races.hpp"
#include "exec/executor.hpp"

namespace tutti::mpi {

// Takes what the origin has offered, acts at `address`, and replies. It happens in one turn of the
// target, so it is atomic. Only a strict run has `races`.
void carry_out(const Command& command, int origin, kernel::Address address,
               const WindowChannel& channel, const exec::Locator& locator, Races* races);

// The same, but it touches nothing.
void pass_over(const Command& command, int origin, const WindowChannel& channel);

}  // namespace tutti::mpi
