#pragma once

#include "coll/language/call.hpp"
#include "coll/language/schedule.hpp"
#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// Writes down the steps that an algorithm takes on each rank, with chunks as large as they allow.
// The calls' blocks must be equal and adjoin. Throws InputError if there are too many steps.
StoredSchedule record(const std::string& name, int ranks,
                      const std::function<Call(int rank)>& call_of,
                      const std::function<Schedule(const Call&)>& schedule_of);

}  // namespace tutti::coll::stored
