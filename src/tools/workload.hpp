#pragma once

// What a collective asks of a cluster, from a few ranks' schedules and without simulating it.

#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools {

// All roughly.
struct Workload {
  double messages = 0;  // of all ranks

  // If it is an exchange that can be thinned, each rank sends and receives so many. The ranks may
  // drift apart if they have several under way at once.
  int rounds = 0;
  bool may_drift = false;

  // What it takes to simulate the call.
  double seconds = 0;
  double bytes = 0;
};

Workload estimate_workload(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                           coll::Count bytes);

// The call takes at least this long: the first host's cores and links are busy for it.
double least_seconds(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                     coll::Count bytes);

}  // namespace tutti::tools
