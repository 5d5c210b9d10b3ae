#pragma once

#include <span>

#include "observe/history/history_builder.hpp"
#include "observe/history/names.hpp"
#include "observe/profile/collective_times.hpp"
#include "observe/profile/rank_times.hpp"
#include "observe/profile/region_times.hpp"
#include "observe/profile/timeline_builder.hpp"
#include "observe/profile/traffic_tally.hpp"

namespace tutti::observe {

// Makes a Profile of a run, in memory that does not grow with its length.
class Profiler final : Listener {
 public:
  // `hosts` has the host of each rank.
  Profiler(HistoryBuilder& history_builder, const machine::Machine& platform,
           std::span<const machine::HostId> hosts);

  // Once the history is complete.
  Profile profile(const Names& names);

 private:
  void began(kernel::Rank rank, State state, sim::Time time) override;
  void ended(kernel::Rank rank, State state, sim::Time time) override;
  void sent(const Message& message, kernel::RequestId /*request*/) override {
    traffic_.add(message);
  }
  void arrived(const Message& message, kernel::RequestId request, sim::Time time) override;
  void spent(kernel::Rank rank, Activity activity, SiteId site, sim::Time begin,
             sim::Time end) override;
  void joined(kernel::Rank rank, kernel::RequestId request, const kernel::CollectivePart& part,
              std::string_view name, sim::Time time) override;
  void parted(kernel::RequestId request, sim::Time time) override;

  const HistoryBuilder& history_builder_;
  int ranks_;
  TimelineBuilder timeline_;
  TrafficTally traffic_;
  RankTimes rank_times_;
  RegionTimes regions_;
  CollectiveTimes collectives_;
};

}  // namespace tutti::observe
