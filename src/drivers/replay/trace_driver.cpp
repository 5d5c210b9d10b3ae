#include "drivers/replay/trace_driver.hpp"

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "drivers/replay/calls.hpp"

namespace tutti::drivers {

namespace action = trace::action;

TraceDriver::TraceDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario,
                         trace::Trace& trace, double compute_factor)
    : LocalPort(kernel),
      trace_(trace),
      compute_factor_(compute_factor),
      left_(scenario.ranks()),
      chooser_(scenario.new_chooser()),
      executor_(*this, nullptr, chooser_, *scenario.machine, scenario.hosts),
      players_(scenario.ranks()) {
  set_timed(!observers().empty());
}

void TraceDriver::take_turn(kernel::Turn turn) {
  begin_turn(turn);
  if (turn.token != kernel::program_token) return hand_over(turn.token);

  enter({.function = static_cast<std::uint32_t>(rank())});
  Player& self = player();
  for (suspended_ = false; !suspended_;) {
    if (!self.resuming) take_next_action();
    if (!self.action) {
      --left_;
      return rank_ended(turn.rank);
    }
    self.resuming = !std::visit([&](const auto& action) { return perform(action); }, *self.action);
    if (self.resuming) break;
  }
}

void TraceDriver::take_next_action() {
  const std::optional<trace::Action> before = std::exchange(player().action, trace_.next(rank()));
  const std::optional<trace::Action>& next = player().action;
  if (!is_timed() || (next && before && completes(*next, *before))) return;
  leave();
  if (const auto call = next ? call_for(*next) : std::nullopt)
    observers().tell(&kernel::Observer::entered, *call);
}

TraceDriver::Requests::iterator TraceDriver::find(trace::Name name) {
  Requests& requests = player().requests;
  const auto oldest = requests.lower_bound(name);
  if (oldest != requests.end() && oldest->first == name) return oldest;
  if (trace_.dialect().has_loose_requests()) return requests.end();
  throw InputError("{}: rank {} has no pending request {}", trace_.place(rank()), rank(),
                   name.first);
}

void TraceDriver::await(trace::Name name) {
  Player& self = player();
  const auto request = find(name);
  if (request == self.requests.end()) return;
  self.awaited.push_back(std::move(request->second));
  self.requests.erase(request);
}

bool TraceDriver::finish_awaited() {
  std::vector<Pending>& awaited = player().awaited;
  ids_.resize(awaited.size());
  std::ranges::transform(awaited, ids_.begin(), &Pending::id);
  if (!player().resuming) begin_wait();
  if (watch(ids_, kernel::program_token)) return false;
  collect(ids_, {});
  awaited.clear();
  return true;
}

bool TraceDriver::is_any_complete(const std::vector<trace::Name>& names) {
  return std::ranges::any_of(names, [&](trace::Name name) {
    const auto request = find(name);
    return request != player().requests.end() && peek(request->second.id);
  });
}

bool TraceDriver::perform(const action::Compute& action) {
  if (!action.measured)
    compute({action.flops, kernel::Work::flops});
  else if (compute_factor_ > 0)
    compute({action.flops * compute_factor_, kernel::Work::flops});
  return true;
}

bool TraceDriver::perform(const action::Sleep& action) {
  sleep(sim::from_seconds(action.seconds));
  return true;
}

bool TraceDriver::perform(const action::ReadClock& /*action*/) {
  read_clock();
  return true;
}

bool TraceDriver::perform(const action::Pack& action) {
  charge(action.packing.handling());
  return true;
}

bool TraceDriver::perform(const action::Send& action) {
  player().requests.emplace(action.name, Pending{post(action.message)});
  return true;
}

bool TraceDriver::perform(const action::Receive& action) {
  player().requests.emplace(action.name, Pending{post(action.message)});
  return true;
}

bool TraceDriver::perform(const action::Collective& action) {
  const trace::Group* members = action.details->group;
  const PlacedGroup& group = groups_.try_emplace(members, executor_, *members).first->second;
  try {
    auto collective = std::make_unique<ReplayedCollective>(executor_, group, *action.details);
    player().requests.emplace(action.name, Pending{collective->request(), std::move(collective)});
  } catch (const InputError& error) {
    throw InputError("{}: {}", trace_.place(rank()), error.what());
  }
  return true;
}

bool TraceDriver::perform(const action::Wait& action) {
  if (!player().resuming) {
    for (const trace::Name& name : action.names)
      await(name);
  }
  return finish_awaited();
}

bool TraceDriver::perform(const action::WaitForAll& action) {
  Player& self = player();
  if (self.resuming) return finish_awaited();
  Requests spared;
  for (const trace::Name& name : action.except) {
    if (const auto request = find(name); request != self.requests.end())
      spared.insert(self.requests.extract(request));
  }
  for (auto& [name, request] : self.requests)
    self.awaited.push_back(std::move(request));
  self.requests = std::move(spared);
  return finish_awaited();
}

bool TraceDriver::perform(const action::Test& action) {
  using action::Test;
  if (!player().resuming) {
    if (action.kind == Test::unless_done && is_any_complete(action.names)) return true;
    if (action.kind == Test::retiring && find(action.names[0]) == player().requests.end())
      return true;
    begin_poll(action.poll);
    return false;
  }
  const bool found = action.kind == Test::keeping || is_any_complete(action.names);
  end_poll(action.poll, found);
  if (!found || action.kind != Test::retiring) return true;
  await(action.names[0]);
  begin_wait();
  return finish_awaited();
}

bool TraceDriver::perform(const action::Probe& action) {
  const bool resuming = player().resuming;
  if (action.until_found) {
    if (resuming) return look_again(action.pattern).has_value();
    begin_probe(action.pattern);
    return false;
  }
  const bool found = has_message(action.pattern);
  if (resuming) end_poll(kernel::Poll::probe, found);
  if (resuming || found) return true;
  begin_poll(kernel::Poll::probe);
  return false;
}

bool TraceDriver::perform(const action::Cancel& action) {
  cancel(find(action.name)->second.id);
  return true;
}

bool TraceDriver::perform(const action::Free& action) {
  const auto request = find(action.name);
  const bool goes_on = request->second.collective && !peek(request->second.id);
  release(request->second.id);
  if (goes_on) freed_collectives_.push_back(std::move(request->second));
  player().requests.erase(request);
  return true;
}

}  // namespace tutti::drivers
