#pragma once

#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// Runs the schedule through the verifier, and fills in its properties. One run with a unit in each
// chunk stands for every call that it fits. Throws InputError, with the line and the cause.
void prove(StoredSchedule& schedule);

}  // namespace tutti::coll::stored
