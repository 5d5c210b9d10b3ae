#pragma once

#include <optional>
#include <vector>

#include "kernel/agenda.hpp"
#include "kernel/polls.hpp"
#include "observe/history/by_request.hpp"
#include "observe/history/path_tree.hpp"

namespace tutti::observe {

// Keeps, for each rank, the chain of causes that explains its clock. A request carries the chain of
// whoever let its transfer start, and a rank that had to wait for the request takes that over.
class CriticalPath {
 public:
  // Without its legs, it still tells when each request could start.
  CriticalPath(kernel::Rank ranks, bool keeps_legs) : keeps_legs_(keeps_legs), ranks_(ranks) {}

  // The rank's program has done this until then.
  void go_on(kernel::Rank rank, Activity activity, SiteId site, sim::Time until);

  // The request can start at `time`, because of what is done in this turn at `now`.
  void start(kernel::RequestId id, kernel::Turn turn, SiteId site, sim::Time now, sim::Time time);
  void match(kernel::RequestId send, kernel::RequestId receive, bool left_early);
  sim::Time start_of(kernel::RequestId id) { return origins_[id].time; }

  // The request has completed, and has ended the wait of this turn.
  void wake(kernel::Turn turn, kernel::RequestId id, SiteId site, sim::Time now);

  // A poll of the rank's would now find the request: its message if `probed`, else its end.
  void show(kernel::Rank rank, kernel::RequestId id, bool probed, SiteId site, sim::Time now);
  void poll(kernel::Rank rank, kernel::Poll kind, bool found, SiteId site, sim::Time now);

  std::vector<PathTree::Leg> legs_of(kernel::Rank rank) const {
    return tree_.legs_of(ranks_[rank].program.path);
  }

  // Within this much time, legs may have lost their ranks and their order. 0 if none has.
  sim::Time grain() const { return grain_; }

 private:
  // The legs of the path add up to the time.
  struct Mark {
    sim::Time time = 0;
    PathTree::Path path = 0;
  };

  // A loop of polls is a wait, unless the rank does work in it.
  struct Spin {
    bool probes = false;
    sim::Time computed = 0;  // since the last poll
    Mark news;               // the latest of what such a poll could find
  };

  struct Chains {
    Mark program;
    Mark tasks;
    std::optional<Spin> spin;
  };

  Mark extend(Mark mark, kernel::Rank rank, Activity activity, SiteId site, sim::Time until);
  void prune_if_large(sim::Time now);

  bool keeps_legs_;
  std::vector<Chains> ranks_;
  ByRequest<Mark> origins_;
  PathTree tree_;
  std::size_t prune_at_ = 1 << 16;
  sim::Time grain_ = 0;
};

}  // namespace tutti::observe
