#pragma once

#include <functional>

#include "engine/engine.hpp"

namespace tutti::drivers {

using CallOf = std::function<coll::Call(int rank)>;
using ScheduleOf = std::function<coll::Schedule(const coll::Call&)>;

struct Timed : engine::Result {
  sim::Time mean = 0;  // of the times at which the ranks end; `time` is the last of them
};

struct Trimming {
  int calls = 1;  // of collectives, that a schedule stands for

  // For the rounds that loops skip, if it is more than the scenario's and that is not 0.
  double tolerance_of_loops = 0;

  // Only the first rank's host runs, and messages to and from the others take no time. That is far
  // less work, and the whole would take at least about as long.
  bool keeps_one_host = false;

  // If each rank sends this many messages, and its Nth meets another's Nth receive, only a sample
  // of them needs to be simulated: see Thinning. Otherwise the run ends in a deadlock.
  int thinned_messages = 0;
};

// Runs ranks that are nothing but schedules, with no program and no data. They all start at once,
// and the times of the limit and of the result count from then.
Timed run_schedules(scenario::Scenario scenario, coll::Chooser& chooser, const CallOf& call_of,
                    const ScheduleOf& schedule_of, engine::Limits limits = {},
                    Trimming trimming = {});

}  // namespace tutti::drivers
