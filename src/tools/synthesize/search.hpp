#pragma once

#include <functional>
#include <optional>

#include "tools/synthesize/problem.hpp"

namespace tutti::tools::synthesis {

struct Timed {
  coll::stored::StoredSchedule schedule;
  sim::Time time = sim::never;
};

// Simulates a schedule. Nothing if it takes longer than the limit.
using Judge =
    std::function<std::optional<sim::Time>(const coll::stored::StoredSchedule&, sim::Time limit)>;

// Tries ways to cut, route and pace the data, and keeps the fastest. `least_seconds` is about what
// the links need. The work is limited by a count, so the result is the same on every machine.
Timed search(Problem& problem, double least_seconds, const Judge& judge);

}  // namespace tutti::tools::synthesis
