#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "drivers/replay/collectives.hpp"
#include "engine/engine.hpp"
#include "kernel/local_port.hpp"
#include "observe/traces/replayable/trace.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// What a replay of this scenario makes of the computation that a trace has measured.
inline double compute_factor(const scenario::Scenario& scenario) {
  return scenario.measures_computation ? 1 / scenario.options.core_speed : 0;
}

// The ranks of a replay. They have no stacks: one that must wait returns from its turn, and takes
// up the same action again in the next. In place of an MPI function, a call site has the rank.
class TraceDriver : public engine::Driver, kernel::LocalPort {
 public:
  // What the trace has measured is multiplied by `compute_factor`.
  TraceDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario, trace::Trace& trace,
              double compute_factor);

  bool is_done() override { return left_ == 0; }
  void take_turn(kernel::Turn turn) final;  // throws InputError

  const exec::Executor& executor() const { return executor_; }

 private:
  virtual void rank_ended(kernel::Rank /*rank*/) {}

  struct Pending {
    kernel::RequestId id{};
    std::unique_ptr<ReplayedCollective> collective;
  };
  using Requests = std::multimap<trace::Name, Pending>;

  struct Player {
    std::optional<trace::Action> action;
    Requests requests;
    std::vector<Pending> awaited;
    bool resuming = false;
  };

  void suspend() override { suspended_ = true; }

  Player& player() { return players_[rank()]; }
  void take_next_action();
  Requests::iterator find(trace::Name name);
  void await(trace::Name name);
  bool finish_awaited();
  bool is_any_complete(const std::vector<trace::Name>& names);

  // Each gives false if it must be resumed.
  bool perform(const trace::action::Compute& action);
  bool perform(const trace::action::Sleep& action);
  bool perform(const trace::action::ReadClock& action);
  bool perform(const trace::action::Send& action);
  bool perform(const trace::action::Receive& action);
  bool perform(const trace::action::Collective& action);
  bool perform(const trace::action::Wait& action);
  bool perform(const trace::action::WaitForAll& action);
  bool perform(const trace::action::Test& action);
  bool perform(const trace::action::Probe& action);
  bool perform(const trace::action::Cancel& action);
  bool perform(const trace::action::Free& action);
  bool perform(const trace::action::Pack& action);

  trace::Trace& trace_;
  double compute_factor_;
  int left_;
  coll::Chooser chooser_;
  exec::Executor executor_;
  std::map<const trace::Group*, PlacedGroup> groups_;
  std::vector<Player> players_;
  std::vector<Pending> freed_collectives_;
  std::vector<kernel::RequestId> ids_;
  bool suspended_ = false;
};

}  // namespace tutti::drivers
