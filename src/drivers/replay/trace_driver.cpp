#include "drivers/replay/trace_driver.hpp"

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "drivers/replay/joined.hpp"

namespace tutti::drivers {

namespace action = trace::action;

TraceDriver::TraceDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario,
                         trace::Trace& trace)
    : LocalPort(kernel),
      kernel_(kernel),
      trace_(trace),
      scenario_(scenario),
      calls_(trace.definitions().sites()),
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
      kernel_.end(turn.rank);
      return rank_ended(turn.rank);
    }
    self.resuming = !std::visit([&](const auto& action) { return perform(action); }, *self.action);
    if (self.resuming) break;
  }
}

void TraceDriver::take_next_action() {
  const trace::Action*& next = player().action;
  const auto started = is_timed() && next ? request_started_by(*next) : std::nullopt;
  next = trace_.next(rank());
  if (!is_timed() || (next && !calls_.ends_call(*next, started))) return;
  leave();
  if (const auto call = next ? calls_.call_for(*next) : std::nullopt)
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

// Only Tutti's traces take requests so, and there a wrong name is an error.
Pending TraceDriver::take(trace::Name name) {
  return std::move(player().requests.extract(find(name)).mapped());
}

const PlacedGroup& TraceDriver::placed(const trace::Group& members) {
  return groups_.try_emplace(&members, executor_, members).first->second;
}

FreedRequests& TraceDriver::freed() {
  if (!player().freed) player().freed = std::make_unique<FreedRequests>(port());
  return *player().freed;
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
    const std::int64_t part = trace_.dialect().has_loose_requests() ? 0 : name.second;
    const auto request = find({name.first, name.second - part});
    if (request == player().requests.end()) return false;
    const auto* const whole = dynamic_cast<const Joined*>(request->second.errand.get());
    return whole && part > 0 ? whole->has_finished(part - 1) : peek(request->second.id).has_value();
  });
}

bool TraceDriver::perform(const action::Compute& action) {
  if (action.measured && !scenario_.measures_computation) return true;
  kernel::Work work = action.work;
  if (action.measured && work.unit == kernel::Work::flops)
    work.amount *= 1 / scenario_.protocol().core_speed;
  // A node's core_speed compares it with this machine, on which a real run was not measured.
  if (action.measured && trace_.recorded().is_real && scenario_.protocol().real_speed == 0)
    work.amount *= scenario_.machine->core_speed(scenario_.hosts[rank()]);
  compute(work);
  return true;
}

bool TraceDriver::perform(const action::Control& action) {
  note_control(action.level, action.name);
  return true;
}

bool TraceDriver::perform(const action::Sleep& action) {
  sleep(sim::from_seconds(action.seconds));
  return true;
}

bool TraceDriver::perform(const action::ReadClock& /*action*/) {
  player().last_reading = read_clock();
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
  const PlacedGroup& group = placed(*action.details->group);
  try {
    auto collective =
        std::make_unique<ReplayedCollective>(executor_, group, *action.details, action.sequence);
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
  if (action.kind == Test::keeping && !action.names.empty() && !is_any_complete(action.names)) {
    // The rank spins until it succeeds, and is skipped ahead as in a run.
    const kernel::Protocol& protocol = scenario_.protocol();
    kernel_.spins().await_news(rank(), rank(), protocol.skips_spins ? protocol.poll_cost : 1);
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
  Pending request = take(action.name);
  if ((action.sending || request.errand) && !peek(request.id))
    freed().keep(std::move(request), action);
  else
    release(request.id);
  return true;
}

bool TraceDriver::perform(const action::Drain& action) {
  if (action.name) {
    player().requests.emplace(*action.name, Pending{freed().start_drain(action.buffer)});
    return true;
  }
  return finish_one([&]() -> std::optional<kernel::RequestId> {
    if (!player().freed || !freed().has_sends(action.buffer)) return std::nullopt;
    return freed().start_drain(action.buffer);
  });
}

bool TraceDriver::perform(const action::Await& action) {
  return !watch({&find(action.name)->second.id, 1}, kernel::program_token);
}

bool TraceDriver::perform(const action::Join& action) {
  std::vector<Pending> parts;
  parts.reserve(action.parts.size());
  for (const trace::Name& name : action.parts)
    parts.push_back(take(name));
  auto joined = std::make_unique<Joined>(port(), std::move(parts), action.steps);
  player().requests.emplace(action.name, Pending{joined->request(), std::move(joined)});
  return true;
}

}  // namespace tutti::drivers
