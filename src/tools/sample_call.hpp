#pragma once

#include <optional>

#include "coll/stored/stored_schedule.hpp"
#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools {

// One call on all the ranks of a scenario, with any root. All steps throw InputError.
class SampleCall {
 public:
  // The chooser must outlive it.
  SampleCall(const scenario::Scenario& scenario, coll::Chooser& chooser,
             coll::Collective collective, coll::Count bytes, int root);

  coll::Collective collective() const { return collective_; }

  // For NAME[,KEY=VALUE...].
  const coll::Plan& plan(const std::string& algorithm) const;

  // Nothing if it takes longer than the limit.
  std::optional<sim::Time> time(const drivers::ScheduleOf& schedule_of, sim::Time limit) const;

  // The steps that the algorithm takes, proved.
  coll::stored::StoredSchedule record(const std::string& algorithm) const;

 private:
  coll::Call call_of(int rank) const;

  coll::Chooser& chooser_;
  coll::Collective collective_;
  coll::Count bytes_;
  int root_;
  drivers::CollectiveTimer timer_;
};

// Throws InputError unless `--plugin` could add an algorithm of this name.
void check_new_name(coll::Collective collective, const std::string& name);

}  // namespace tutti::tools
