#pragma once

#include <deque>
#include <memory>

#include "coll/registry/algorithm.hpp"
#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll {

// The proved schedules that have one name and one collective. They may be for different ranks,
// roots or sizes, and each call goes to one that fits it.
class StoredAlgorithm {
 public:
  using Schedules = std::vector<std::shared_ptr<const stored::StoredSchedule>>;

  // Its restrictions leave out the calls that none of them fits.
  static Algorithm entry_for(Schedules schedules);

  const Schedules& schedules() const { return schedules_; }

  // The call must keep to the restrictions. Of several schedules that fit, it gets the one that was
  // made for the nearest size.
  Schedule play(const Call& call) const;

 private:
  Schedules schedules_;
  std::deque<std::string> texts_;  // of the entry
};

}  // namespace tutti::coll
