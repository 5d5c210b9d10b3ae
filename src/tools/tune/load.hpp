#pragma once

// What a collective asks of a cluster, from a few ranks' schedules and without simulating it.

#include "drivers/schedules/collective_timer.hpp"

namespace tutti::tools::tune {

// Roughly, of all ranks.
double estimate_messages(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                         coll::Count bytes);

// The call takes at least this long: the first host's cores and links are busy for it.
double least_seconds(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                     coll::Count bytes);

}  // namespace tutti::tools::tune
