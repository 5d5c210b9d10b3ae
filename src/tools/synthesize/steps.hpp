#pragma once

#include "coll/stored/stored_schedule.hpp"
#include "tools/synthesize/timetable.hpp"

namespace tutti::tools::synthesis {

// Turns a timetable into steps. In each round a rank posts its messages, reduces what has come, and
// waits for those that were due `lag` rounds ago. The schedule can be played without a proof.
void write_steps(const Overlay& overlay, const Transport& transport, int lag,
                 coll::stored::StoredSchedule& schedule);

}  // namespace tutti::tools::synthesis
