#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "drivers/replay/calls.hpp"
#include "drivers/replay/collectives.hpp"
#include "drivers/replay/freed_requests.hpp"
#include "drivers/replay/window.hpp"
#include "engine/engine.hpp"
#include "kernel/local_port.hpp"
#include "observe/traces/replayable/trace.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// The ranks of a replay. They have no stacks: one that must wait returns from its turn, and takes
// up the same action again in the next. In place of an MPI function, a call site has the rank.
class TraceDriver : public engine::Driver, kernel::LocalPort {
 public:
  TraceDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario, trace::Trace& trace);

  bool is_done() override { return left_ == 0; }
  void take_turn(kernel::Turn turn) final;  // throws InputError

  const exec::Executor& executor() const { return executor_; }

 private:
  virtual void rank_ended(kernel::Rank /*rank*/) {}

  using Requests = std::multimap<trace::Name, Pending>;

  struct Player {
    const trace::Action* action = nullptr;
    Requests requests;
    std::vector<Pending> awaited;
    std::unique_ptr<FreedRequests> freed;
    sim::Time last_reading = 0;  // of the clock
    bool resuming = false;
  };

  void suspend() override { suspended_ = true; }

  kernel::Port& port() { return *this; }
  Player& player() { return players_[rank()]; }
  void take_next_action();
  Requests::iterator find(trace::Name name);
  Pending take(trace::Name name);
  void await(trace::Name name);
  bool finish_awaited();

  // Waits for the request that `start` gives, if any. False if the action must be resumed.
  bool finish_one(auto start) {
    if (!player().resuming) {
      const std::optional<kernel::RequestId> request = start();
      if (!request) return true;
      player().awaited.push_back({*request});
    }
    return finish_awaited();
  }

  const PlacedGroup& placed(const trace::Group& members);
  FreedRequests& freed();
  ReplayedWindow& window(kernel::ContextId context, int target = 0);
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
  bool perform(const trace::action::Control& action);
  bool perform(const trace::action::Await& action);
  bool perform(const trace::action::Drain& action);
  bool perform(const trace::action::Join& action);
  bool perform(const trace::action::OpenWindow& action);
  bool perform(const trace::action::CloseWindow& action);
  bool perform(const trace::action::DateLocks& action);
  bool perform(const trace::action::Access& action);
  bool perform(const trace::action::Flush& action);
  static bool perform(const trace::action::Enter& /*action*/) { return true; }
  static bool perform(const trace::action::Matched& /*action*/) { return true; }
  static bool perform(const trace::action::Deferred& /*action*/) { return true; }

  kernel::Kernel& kernel_;
  trace::Trace& trace_;
  const scenario::Scenario& scenario_;
  Calls calls_;
  int left_;
  coll::Chooser chooser_;
  exec::Executor executor_;
  std::map<const trace::Group*, PlacedGroup> groups_;
  std::vector<Player> players_;
  std::map<std::pair<kernel::Rank, kernel::ContextId>, std::unique_ptr<ReplayedWindow>> windows_;
  CommandPost commands_;
  std::vector<kernel::RequestId> ids_;
  bool suspended_ = false;
};

}  // namespace tutti::drivers
