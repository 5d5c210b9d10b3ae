#pragma once

#include <functional>

#include "engine/engine.hpp"

namespace tutti::drivers {

using CallOf = std::function<coll::Call(int rank)>;
using ScheduleOf = std::function<coll::Schedule(const coll::Call&)>;

struct Timed : engine::Result {
  sim::Time mean = 0;  // of the times at which the ranks end; `time` is the last of them
};

// Runs ranks that are nothing but schedules, with no program and no data. They all start at once,
// and the times of the limit and of the result count from then. A schedule stands for so many
// `calls` of collectives.
Timed run_schedules(scenario::Scenario scenario, coll::Chooser& chooser, const CallOf& call_of,
                    const ScheduleOf& schedule_of, engine::Limits limits = {}, int calls = 1);

}  // namespace tutti::drivers
