#pragma once

#include <vector>

#include "observe/history/history_builder.hpp"
#include "observe/profile/breakdown.hpp"
#include "observe/profile/region_times.hpp"

namespace tutti::observe {

// Adds up a run's history into a breakdown, at far less cost than a profile.
class TimeTally final : Listener {
 public:
  TimeTally(HistoryBuilder& history_builder, int ranks);

  // Once the history is finished.
  Breakdown breakdown() const;

 private:
  void began(kernel::Rank rank, State state, sim::Time time) override;
  void ended(kernel::Rank rank, State state, sim::Time time) override;
  void sent(const Message& /*message*/, kernel::RequestId /*request*/) override {}
  void arrived(const Message& /*message*/, kernel::RequestId /*request*/,
               sim::Time /*time*/) override {}
  void spent(kernel::Rank rank, Activity activity, SiteId site, sim::Time begin,
             sim::Time end) override;
  void read_clock(kernel::Rank rank, sim::Time time) override;

  struct Readings {
    sim::Time first = sim::never;
    sim::Time span = 0;
  };

  const HistoryBuilder& history_builder_;
  Split picoseconds_;  // of all ranks
  RegionTimes regions_;
  std::vector<Readings> readings_;  // by rank
};

}  // namespace tutti::observe
