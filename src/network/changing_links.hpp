#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/event_queue.hpp"
#include "network/flow.hpp"
#include "network/path_finder.hpp"
#include "network/resource.hpp"
#include "network/solver.hpp"

namespace tutti::network {

// Links whose bandwidth or latency follows a profile. Each is followed only while flows cross it.
//
// A change gives those flows new paths. It does not alter the latency that one is waiting out nor,
// as in SMPI, let it go faster than the narrowest link of its route was when it started.
class ChangingLinks {
 public:
  ChangingLinks(const std::vector<machine::ChangingLink>& links, PathFinder& paths, Flows& flows,
                Resources& resources, Solver& solver);

  // The path of a flow that starts now. It is valid until the next call, which is to `follow`.
  const PathFinder::Found& find(sim::Time now, machine::HostId from, machine::HostId to);
  void follow(FlowId id);  // of one member

  sim::Time next_change() const { return changes_.next_time(); }

  // Comes in an instant of the solver, before any flow is added.
  void apply_changes(sim::Time now);

 private:
  struct Follower {
    std::uint64_t serial;
    FlowId flow;
  };

  // One figure of one link.
  struct Figure {
    machine::ChangingLink source;
    double value = 0;
    sim::Time until = 0;
    bool awaited = false;  // it is in changes_
    std::vector<Follower> followers;
  };

  struct Course {
    machine::HostId from = 0;
    machine::HostId to = 0;
    double narrowest = 0;
  };

  void update_route(machine::Route& route, sim::Time now);
  void await_change(Figure& figure);
  void drop_ended(Figure& figure);
  void renew_path(FlowId id, sim::Time now);

  PathFinder& paths_;
  Flows& flows_;
  Resources& resources_;
  Solver& solver_;
  std::multimap<machine::LinkId, Figure> figures_;
  sim::EventQueue<Figure*> changes_;
  std::vector<Course> transfers_;  // by flow

  // Of the latest `find`.
  PathFinder::Found found_;
  Course transfer_;
  std::vector<Figure*> met_;
};

}  // namespace tutti::network
