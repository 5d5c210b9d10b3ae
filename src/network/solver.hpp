#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/time.hpp"
#include "network/flow.hpp"
#include "network/indexed_heap.hpp"
#include "network/resource.hpp"
#include "network/water_level.hpp"

namespace tutti::network {

// Weighted max-min shares, kept up to date as flows come and go.
//
// Each link has a level, and each flow runs at the lowest level on its path. The shares are exact
// when no link has an excess: none is overloaded, and each one with a finite level is full.
// Balancing a link gives it the level that fills it. That moves some of its flows, and so may give
// their other links an excess. Those are balanced in turn, lowest level first. A change thus
// spreads only through full links, and only as far as it makes a difference.
//
// With a tolerance, a link may keep a small excess for a while, and runs up a debt of bytes. It is
// balanced when the debt could delay its shortest flow by that fraction. The new levels are then
// backdated by as long as it takes to repay the debt, so errors do not add up. Faint ripples die
// out, and a crowded link is balanced some tens of times as it drains, not once for each flow.
class Solver {
 public:
  struct Ended {
    Member member;
    FlowId flow;
  };

  Solver(Flows& flows, Resources& resources, double tolerance);

  // The next instant at which a flow may end or a link needs a look.
  sim::Time next_event() const {
    if (lone_flow_) return lone_end_;
    return std::min(ends_.empty() ? sim::never : ends_.first_key(),
                    reviews_.empty() ? sim::never : reviews_.first_key());
  }

  const Flow* next_to_end() const { return ends_.empty() ? nullptr : &flows_[ends_.first()]; }

  // An instant is: move_to, then any number of add, then repair.

  // Takes out the members that end at `now`, which is not past next_event(), and appends them.
  void move_to(sim::Time now, std::vector<Ended>& ended);
  void add(FlowId id, const Member& member);
  void repair() {
    if (attached_count_ > 0 || !touched_.empty() || !reviews_.empty()) repair_links();
  }

  // Between these two, which come before `repair`, the flows are off their links and have the
  // durations of their top levels. They may then get other paths, and the emptied links capacities.
  // Each must have one member.
  void lift(std::span<const FlowId> ids);
  void put_back(std::span<const FlowId> ids);

 private:
  void prefetch_links(const Flow& flow);
  void attach(FlowId id);
  void detach(const Flow& flow);
  void end_lead(FlowId id, std::vector<Ended>& ended);
  void drop_stale_crossings(Resource& resource);
  void change_load(ResourceId id, double change, double backdating);

  void repair_links();
  void review_touched();
  void review(ResourceId id);
  bool is_due_or_schedule(ResourceId id);

  void balance(ResourceId id);
  double gather_demands(Resource& resource);
  double ceiling(const Flow& flow);
  void set_level(FlowId id, double level, double backdating, ResourceId by);

  Flows& flows_;
  Resources& resources_;
  double tolerance_;
  double urgent_excess_;  // an excess of this part of the capacity is not worth putting off
  sim::Time now_ = 0;

  // The only transfer in the network stays off the links until a second one comes.
  std::optional<FlowId> lone_flow_;
  sim::Time lone_end_ = 0;
  std::size_t attached_count_ = 0;  // of members

  IndexedHeap<sim::Time> ends_;     // flows; one that has slowed down comes up early
  IndexedHeap<sim::Time> reviews_;  // resources, by when their debt may reach its limit
  IndexedHeap<double> unbalanced_;  // resources, by a guess at their level
  std::vector<FlowId> entered_;     // not in ends_ until their level is known
  std::vector<ResourceId> touched_;
  std::vector<Demand> demands_;
};

}  // namespace tutti::network
