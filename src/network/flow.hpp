#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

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

  bool operator==(const Hop&) const = default;
};

// What all the transfers from one host to another have in common.
struct Path {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
  double priority = 1;   // the inverse of the penalty: a flow's rate is its level times this
  double top_level = 0;  // the level of a flow that meets no other
  boost::container::small_vector<Hop, 4>
      hops;  // the shared links of the route and of its reverse, once each

  bool operator==(const Path&) const = default;

  void restart(double top_rate) {
    priority = 1;
    top_level = top_rate;
    hops.clear();
  }
};

// The instant `picoseconds` after `start`, or the first one past the horizon.
inline sim::Time after(sim::Time start, double picoseconds) {
  constexpr sim::Time too_late = sim::horizon + 1;
  const double rounded = picoseconds + 0.5;
  if (rounded >= static_cast<double>(too_late - start)) return too_late;
  return std::min(start + static_cast<sim::Time>(rounded), too_late);
}

// One transfer in a flow.
struct Member {
  double amount = 0;  // its bytes until it joins, and then the flow's progress at which it ends
  sim::Time started = 0;
  std::uint32_t serial = 0;  // orders those that have started at one instant
  std::uint32_t ticket = 0;
};

// The transfers on one path. They all have the same rate, so the solver takes them as one, and one
// measure of progress serves them all: the integral of their level over picoseconds. It is not
// kept, but is implied by the level and by the end of the lead, which is the next to end.
struct Flow {
  std::uint64_t serial = 0;  // changes when it leaves its links
  double level = 0;
  double duration = 0;        // picoseconds from the lead's start to its end, at this level
  std::uint32_t moving = 0;   // members that have joined and not ended
  std::uint32_t members = 0;  // with those that still wait for their latency
  Member lead;
  Path path;
  std::vector<Member> others;  // a heap

  sim::Time end() const { return after(lead.started, std::max(duration, 0.0)); }

  // The level counts from `backdating` picoseconds before `now`.
  void set_level(double new_level, sim::Time now, double backdating) {
    const double unchanged = static_cast<double>(now - lead.started) - backdating;
    duration = unchanged + (duration - unchanged) * level / new_level;
    level = new_level;
  }

  // Gives the member's duration at the present level.
  double join(Member member, sim::Time now) {
    const double work = member.amount * sim::second / path.priority;
    if (moving++ == 0) {
      level = path.top_level;
      lead = member;
      lead.amount = work;
      return duration = static_cast<double>(now - member.started) + work / level;
    }
    const double own_duration = static_cast<double>(now - member.started) + work / level;
    const double lead_left = (duration - static_cast<double>(now - lead.started)) * level;
    member.amount = lead.amount - lead_left + work;
    if (member.amount < lead.amount) {
      std::swap(member, lead);
      duration = own_duration;
    }
    others.push_back(member);
    std::ranges::push_heap(others, std::greater(), &Member::amount);
    return own_duration;
  }

  void drop_lead() {
    if (--moving == 0) return;
    std::ranges::pop_heap(others, std::greater(), &Member::amount);
    const Member next = others.back();
    others.pop_back();
    duration +=
        static_cast<double>(lead.started - next.started) + (next.amount - lead.amount) / level;
    lead = next;
  }
};

using Flows = Slab<Flow>;

}  // namespace tutti::network
