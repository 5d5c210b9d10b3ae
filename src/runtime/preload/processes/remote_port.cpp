#include "runtime/preload/processes/remote_port.hpp"

#include <algorithm>
#include <cstring>

#include "kernel/memory.hpp"
#include "kernel/protocol.hpp"

namespace tutti::runtime {

using kernel::Outcome;
using kernel::RequestId;

host::Packet& RemotePort::ask(Call call, const auto&... arguments) {
  calls().put(call, arguments...);
  connection_.hand_over();
  return connection_.results();
}

host::Packet& RemotePort::wait(Wait kind, const auto&... arguments) {
  const Seat seat = turnstile_.take_seat(kind);
  calls().put(arguments...);
  return turnstile_.await(seat);
}

bool RemotePort::known_complete(std::span<const RequestId> requests) {
  return std::ranges::all_of(
      requests, [this](RequestId each) { return connection_.outcome(each).has_value(); });
}

void RemotePort::start_computing() {
  meter_.start();
  spin_watch_.program_runs();
}

void RemotePort::stop_computing() {
  spin_watch_.call_begins(spin_watch_.program_stops());
  meter_.stop();
}

void RemotePort::charge_computation() {
  const double burst = meter_.charge();
  const sim::Time delay = meter_.delay(connection_.now());
  if (burst > 0) compute({burst, kernel::Work::measured});
  if (delay > 0) sleep(delay);
}

kernel::Address RemotePort::portable(kernel::Address address) {
  auto file = std::ranges::find_if(
      code_files_, [address](const CodeFile& each) { return each.code.holds(address); });
  if (file == code_files_.end()) {
    const std::optional<LoadedCode> code = code_holding(address);
    if (!code) return 0;
    const std::string path = code->path();
    const auto base = ask(Call::add_code_file, std::span(path)).get<kernel::Address>();
    file = code_files_.insert(file, {*code, base});
  }
  return file->base + (address - file->code.bias);
}

void RemotePort::enter(kernel::CallSite site) {
  stop_computing();
  last_call_ = site.return_address;
  site.return_address = portable(site.return_address);
  calls().put(Call::enter, site);
  charge_computation();
  if (is_timed()) calls().put(Call::begin_call);
}

void RemotePort::leave() {
  if (is_timed()) calls().put(Call::leave);
  start_computing();
}

RequestId RemotePort::post(const kernel::Send& send) {
  const kernel::Region& data = send.data;
  kernel::Send sent = send;
  const bool complete = completes_at_once(send, eager_limit_);
  const bool enclosed = data.address != 0 && data.bytes <= largest_enclosure;
  sent.fleeting = enclosed || complete;
  const RequestId request = connection_.new_request(complete);
  calls().put(Call::send, sent, enclosed);
  if (enclosed)
    kernel::copy_region(locate(data.address), data, calls().extend(data.bytes), {0, data.bytes});
  calls().put(request);

  // The kernel may want the data now, before the rank can change them.
  const bool left_behind = data.address != 0 && !enclosed;
  if (left_behind || calls().bytes().size() > 2 * largest_enclosure) connection_.hand_over();
  return request;
}

RequestId RemotePort::post(const kernel::Receive& receive) {
  const RequestId request = connection_.new_request(false);
  calls().put(Call::receive, receive, request);
  return request;
}

RequestId RemotePort::open() {
  const RequestId request = connection_.new_request(false);
  calls().put(Call::open, request);
  return request;
}

void RemotePort::close(RequestId request) {
  calls().put(Call::close, request);
  connection_.outcome(request) = Outcome{};
}

void RemotePort::finish(std::span<const RequestId> requests, std::span<Outcome> outcomes) {
  outcomes = outcomes.first(std::min(outcomes.size(), requests.size()));
  if (known_complete(requests)) {
    calls().put(Call::finish_complete, requests);
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      outcomes[i] = *connection_.outcome(requests[i]);
  } else {
    host::Packet& results = wait(Wait::finish, requests);
    for (Outcome& outcome : outcomes)
      outcome = results.get<Outcome>();
  }
  for (const RequestId request : requests)
    connection_.forget(request);
}

std::size_t RemotePort::wait_any(std::span<const RequestId> requests) {
  return wait(Wait::wait_any, requests).get<std::size_t>();
}

void RemotePort::begin_query() {
  const kernel::Loop loop = spin_watch_.query_begins(0, last_call_);
  if (loop != kernel::Loop::working) calls().put(Call::set_loop, loop);
}

template <class Found>
Found RemotePort::poll(Wait kind, const auto& subject) {
  begin_query();
  const auto found = wait(kind, subject).template get<Found>();
  spin_watch_.poll_ends(0, static_cast<bool>(found));
  return found;
}

bool RemotePort::test(RequestId request) {
  return poll<bool>(Wait::test, request);
}

std::optional<std::size_t> RemotePort::test_any(std::span<const RequestId> requests) {
  return poll<std::optional<std::size_t>>(Wait::test_any, requests);
}

std::optional<Outcome> RemotePort::test_probe(kernel::Envelope envelope) {
  return poll<std::optional<Outcome>>(Wait::test_probe, envelope);
}

Outcome RemotePort::probe(kernel::Envelope envelope) {
  return wait(Wait::probe, envelope).get<Outcome>();
}

std::optional<Outcome> RemotePort::peek(RequestId request) {
  if (!connection_.outcome(request)) ask(Call::peek, request);
  return connection_.outcome(request);
}

void RemotePort::cancel(RequestId request) {
  calls().put(Call::cancel, request);
  connection_.outcome(request).reset();
}

void RemotePort::release(RequestId request) {
  calls().put(Call::release, request);
  // A receive that has met its message has its data, even if the rank never asks.
  if (!connection_.outcome(request)) connection_.hand_over();
  connection_.forget(request);
}

bool RemotePort::watch(std::span<const RequestId> requests, kernel::Token token) {
  return !known_complete(requests) && ask(Call::watch, requests, token).get<bool>();
}

sim::Time RemotePort::read_clock() {
  begin_query();
  return spin_watch_.reading_ends(0, wait(Wait::read_clock).get<sim::Time>());
}

void RemotePort::sleep(sim::Time duration) {
  wait(Wait::sleep, duration);
}

void RemotePort::compute(kernel::Work work) {
  wait(Wait::compute, work);
}

void RemotePort::annotate(std::span<const char> note) {
  calls().put(Call::annotate, note);
}

void RemotePort::note_control(int level, std::string_view name) {
  calls().put(Call::note_control, level, std::span(name));
}

void RemotePort::note_collective(const kernel::CollectivePart& part, std::string_view name) {
  calls().put(Call::note_collective, part, std::span(name));
}

void RemotePort::charge(kernel::Handling handling) {
  calls().put(Call::charge, handling);
}

kernel::ContextId RemotePort::new_context() {
  return ask(Call::new_context).get<kernel::ContextId>();
}

kernel::GroupId RemotePort::share_group(std::span<const kernel::Rank> members,
                                        std::int32_t readers) {
  return ask(Call::share_group, members, readers).get<kernel::GroupId>();
}

std::int32_t RemotePort::group_size(kernel::GroupId group) {
  return ask(Call::group_size, group).get<std::int32_t>();
}

void RemotePort::read_group(kernel::GroupId group, std::span<kernel::Rank> members) {
  std::memcpy(members.data(), ask(Call::read_group, group).take(members.size_bytes()),
              members.size_bytes());
}

void RemotePort::drop_group(kernel::GroupId group) {
  calls().put(Call::drop_group, group);
}

}  // namespace tutti::runtime
