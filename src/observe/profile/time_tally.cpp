#include "observe/profile/time_tally.hpp"

#include <algorithm>

namespace tutti::observe {

TimeTally::TimeTally(HistoryBuilder& history_builder, int ranks)
    : history_builder_(history_builder), regions_(ranks), readings_(ranks) {
  history_builder.add(*this);
}

void TimeTally::began(kernel::Rank rank, State state, sim::Time time) {
  if (state.kind == State::region) regions_.begin(rank, state.id, time);
}

void TimeTally::ended(kernel::Rank rank, State state, sim::Time time) {
  if (state.kind == State::region) regions_.end(rank, time);
}

void TimeTally::spent(kernel::Rank rank, Activity activity, SiteId /*site*/, sim::Time begin,
                      sim::Time end) {
  part_of(picoseconds_, activity) += static_cast<double>(end - begin);
  regions_.spend(rank, activity, end - begin);
}

void TimeTally::read_clock(kernel::Rank rank, sim::Time time) {
  Readings& readings = readings_[rank];
  readings = readings.first == sim::never ? Readings{time, time}
                                          : Readings{readings.first, time - readings.first};
}

Breakdown TimeTally::breakdown() const {
  return {picoseconds_ / sim::second / static_cast<double>(readings_.size()),
          regions_.profiles(history_builder_.regions()),
          sim::to_seconds(std::ranges::max(readings_, {}, &Readings::span).span)};
}

}  // namespace tutti::observe
