#pragma once

#include "coll/language/call.hpp"
#include "coll/language/schedule.hpp"
#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// One rank's part, for a call that the schedule fits. It must outlive the result.
Schedule play(const StoredSchedule& schedule, Call call);

// The same outside a Chooser, so with the copy that starts an allreduce or allgather. `lines` gets
// the line of each step that the verifier counts.
Schedule play_alone(const StoredSchedule& schedule, Call call,
                    std::vector<std::uint32_t>* lines = nullptr);

}  // namespace tutti::coll::stored
