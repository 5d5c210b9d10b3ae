#pragma once

// A trace's actions as the calls that a report or a trace with dates shows.

#include <optional>
#include <string>

#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

// Nothing for what a rank does outside MPI.
std::optional<kernel::CallSite> call_for(const trace::Action& action);

// Such as "send" or "allreduce", for the `function` of such a call.
std::string name_of_call(std::uint32_t function);

// Whether the action waits for just what the one before has started, as a blocking call does.
bool completes(const trace::Action& action, const trace::Action& before);

}  // namespace tutti::drivers
