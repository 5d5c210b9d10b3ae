#pragma once

#include "coll/shapes/pattern.hpp"

namespace tutti::coll {

// Fits any number of peers to a pattern that takes only some numbers, such as powers of two. The
// first peers form runs of neighbours. Before the pattern, each run collapses into one of its
// peers, the keeper, and the others sit out until the keeper hands them the result. Rank order is
// kept.
class Collapse {
 public:
  enum class Keeper { first, last };

  // Leaves `active` peers, by runs of at most `longest_run`.
  Collapse(Peers peers, int active, int longest_run, Keeper keeper = Keeper::last);

  // Leaves a power of `radix`.
  static Collapse to_power(const Peers& peers, int radix = 2, Keeper keeper = Keeper::last);

  // Leaves an even number, or one.
  static Collapse to_even(const Peers& peers, Keeper keeper = Keeper::last);

  bool takes_part() const { return keeper_of(run_) == peers_.me(); }

  // The peers that take part. One that sits out sees them as its keeper does.
  Peers active() const;

  // This rank's run, numbered in rank order, and who keeps it.
  Peers run() const;
  Peer keeper() const { return run()[keeper_of(run_) - first_of(run_)]; }

  // Run i has the peers from first_of(i) to first_of(i + 1) - 1.
  int first_of(int run) const;
  int keeper_of(int run) const;

  // One share for each active peer: those of its run.
  Shares merged(Shares shares) const;

  // Before the pattern, the keeper collects from its run. A Collapse must outlive its schedules.
  Schedule reduce(Pieces data) const;
  Schedule gather(Shares shares) const;

  // As reduce(), with every member of the run reducing a share. Runs of two keep rank order.
  Schedule reduce_in_shares(Buffer data) const;

  // After it, the keeper hands out.
  Schedule bcast(Pieces data) const;
  Schedule scatter(Shares shares, Empty empty = Empty::sent) const;

 private:
  Peers peers_;
  int active_;
  int longest_run_;
  Keeper keeper_;
  int run_;
};

}  // namespace tutti::coll
