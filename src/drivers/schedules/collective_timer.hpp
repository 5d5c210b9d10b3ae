#pragma once

#include <string>

#include "coll/sample.hpp"
#include "drivers/schedules/bare_schedules.hpp"

namespace tutti::drivers {

// Times calls of one collective on all the ranks of a scenario, as a program's call would run.
// Rank 0 is the root, reductions are of 4-byte elements where the size allows, and neighbours are
// those of a periodic cubic mesh. All steps throw InputError.
class CollectiveTimer {
 public:
  // The chooser must outlive the timer.
  CollectiveTimer(scenario::Scenario scenario, coll::Chooser& chooser, coll::Collective collective);

  const scenario::Scenario& scenario() const { return scenario_; }
  CallOf calls_of(coll::Count bytes) const;

  // For NAME[,KEY=VALUE...], or with an empty name for what the selector chooses.
  const coll::Plan& plan(const std::string& algorithm, coll::Count bytes) const;

  // From when all ranks enter the first of `calls` in a row, until the last leaves the last.
  Timed time(const coll::Plan& plan, coll::Count bytes, engine::Limits limits = {},
             Trimming trimming = {}) const;

  // On GPUs, as nccl-tests has it: the time of 20 calls that are queued at once, over 20.
  Timed time_on_stream(const coll::Plan& plan, coll::Count bytes, engine::Limits limits = {}) const;

 private:
  scenario::Scenario scenario_;
  coll::Chooser& chooser_;
  coll::Collective collective_;
  coll::CartesianSurroundings surroundings_;
};

}  // namespace tutti::drivers
