#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/slab.hpp"
#include "base/time.hpp"

namespace tutti::network {

using FlowId = std::uint32_t;
using ResourceId = std::uint32_t;

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// How heavily a flow loads a link, in millionths of its rate.
using Weight = std::uint32_t;
inline constexpr Weight full_weight = 1'000'000;

struct Hop {
  ResourceId resource;
  Weight weight;
};

// What all the flows from one host to another have in common.
struct Path {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
  double priority = 1;   // the inverse of the penalty: a flow's rate is its level times this
  double top_level = 0;  // the level of a flow that meets no other
  boost::container::small_vector<Hop, 4>
      hops;  // the shared links of the route and of its reverse, once each
};

// The instant `picoseconds` after `start`, or the first one past the horizon.
inline sim::Time after(sim::Time start, double picoseconds) {
  constexpr sim::Time too_late = sim::horizon + 1;
  const double rounded = picoseconds + 0.5;
  if (rounded >= static_cast<double>(too_late - start)) return too_late;
  return std::min(start + static_cast<sim::Time>(rounded), too_late);
}

// A transfer. Its remaining bytes are not kept: they are implied by its end and its level.
struct Flow {
  std::uint64_t serial = 0;  // counts transfers from 1; 0 once the flow has ended
  double level = 0;
  sim::Time started = 0;
  double duration = 0;  // picoseconds from `started` to the end, if the level stays as it is
  Path path;
  std::uint32_t ticket = 0;

  sim::Time end() const { return after(started, std::max(duration, 0.0)); }

  // The level counts from `backdating` picoseconds before `now`.
  void set_level(double new_level, sim::Time now, double backdating) {
    const double unchanged = static_cast<double>(now - started) - backdating;
    duration = unchanged + (duration - unchanged) * level / new_level;
    level = new_level;
  }
};

using Flows = Slab<Flow>;

}  // namespace tutti::network
