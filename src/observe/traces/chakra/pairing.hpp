#pragma once

// Ranks are paired up before a replay, in the order of their programs. So who meets whom does not
// depend on the platform, and what could never meet is found at once. Both throw InputError.

#include "observe/traces/replayable/graph.hpp"

namespace tutti::chakra {

// Gives each send the receive that it meets in place of its tag, and the other way round.
void pair_messages(trace::Graphs& trace);

// Numbers each group's collectives, and checks that its members agree about them.
void pair_collectives(trace::Graphs& trace);

}  // namespace tutti::chakra
