#include "drivers/program/processes/remote_port.hpp"

#include <algorithm>

#include "kernel/memory.hpp"

namespace tutti::drivers {

using kernel::Outcome;
using kernel::RequestId;

// After a call that makes a request.
RequestId RemotePort::name_new_request(bool complete) {
  const RequestId request = connection_.new_request(complete);
  calls().put(request);
  return request;
}

bool RemotePort::known_complete(std::span<const RequestId> requests) {
  return std::ranges::all_of(
      requests, [this](RequestId each) { return connection_.outcome(each).has_value(); });
}

void RemotePort::start_computing() {
  if (const Forecast forecast = meter_.plan(); forecast.seconds > 0) set_out(forecast);
  meter_.start();
  spin_watch_.program_runs();
}

// As on fibers: see Outings.
void RemotePort::set_out(Forecast forecast) {
  call<&PortServer::begin_outing>(meter_.simulated(sim::from_seconds(forecast.seconds)) /
                                  steps_in_a_forecast);
  meter_.end_turn(connection_.now());
  connection_.set_out(forecast.seconds, forecast.streaming);
  has_been_out_ = true;
}

kernel::Address RemotePort::stop_computing(kernel::Address site) {
  spin_watch_.call_begins(spin_watch_.program_stops());
  meter_.stop();
  if (connection_.is_out()) {
    meter_.note_stop();
    connection_.come_home();
  }
  if (site != 0) site = portable(site);
  if (spin_watch_.has_audited())
    meter_.discard();
  else
    meter_.estimate(site);
  return site;
}

void RemotePort::charge_computation(std::optional<kernel::CallSite> site) {
  connection_.come_home();
  kernel::Work burst = meter_.charge();
  if (recorded_) burst = site ? recorded_->take(own_rank_, *site).value_or(burst) : kernel::Work();
  const sim::Time delay = meter_.delay(connection_.now());
  if (std::exchange(has_been_out_, false) || trace::takes_time(burst)) compute(burst);
  if (delay > 0) sleep(delay);
}

kernel::Address RemotePort::portable(kernel::Address address) {
  auto file = std::ranges::find_if(
      code_files_, [address](const CodeFile& each) { return each.code.holds(address); });
  if (file == code_files_.end()) {
    const std::optional<LoadedCode> code = code_holding(address);
    if (!code) return 0;
    file = code_files_.insert(file, {*code, call<&PortServer::add_code_file>(code->path())});
  }
  return file->base + (address - file->code.bias);
}

void RemotePort::enter(kernel::CallSite site) {
  last_call_ = site.return_address;
  site.return_address = stop_computing(last_call_);
  call<&Port::enter>(site);
  charge_computation(site);
  if (is_timed()) call<&PortServer::begin_call>();
}

void RemotePort::leave() {
  if (is_timed()) call<&Port::leave>();
  start_computing();
}

RequestId RemotePort::post(const kernel::Send& send) {
  const kernel::Region& data = send.data;
  kernel::Send sent = send;
  const bool complete = eager_limits_.completes_at_once(own_rank_, send);
  const bool enclosed = data.address != 0 && data.bytes <= largest_enclosure;
  sent.fleeting = enclosed || complete;
  call<&PortServer::post_send>(sent, enclosed);
  if (enclosed)
    kernel::copy_region(locate(data.address), data, calls().extend(data.bytes), {0, data.bytes});
  const RequestId request = name_new_request(complete);

  // The kernel may want the data now, before the rank can change them.
  const bool left_behind = data.address != 0 && !enclosed;
  if (left_behind || calls().bytes().size() > 2 * largest_enclosure) connection_.hand_over();
  return request;
}

RequestId RemotePort::post(const kernel::Receive& receive) {
  call<&PortServer::post_receive>(receive);
  return name_new_request(false);
}

RequestId RemotePort::open() {
  call<&Port::open>();
  return name_new_request(false);
}

void RemotePort::close(RequestId request) {
  call<&Port::close>(request);
  connection_.outcome(request) = Outcome{};
}

void RemotePort::finish(std::span<const RequestId> requests, std::span<Outcome> outcomes) {
  outcomes = outcomes.first(std::min(outcomes.size(), requests.size()));
  if (known_complete(requests)) {
    call<&PortServer::finish_complete>(requests);
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      outcomes[i] = *connection_.outcome(requests[i]);
  } else {
    std::copy_n(wait<&PortServer::finish_named>(requests).begin(), outcomes.size(),
                outcomes.begin());
  }
  for (const RequestId request : requests)
    connection_.forget(request);
}

void RemotePort::begin_query() {
  const kernel::Loop loop = spin_watch_.query_begins(0, last_call_);
  if (loop != kernel::Loop::working) call<&PortServer::set_loop>(loop);
}

std::optional<Outcome> RemotePort::peek(RequestId request) {
  if (!connection_.outcome(request)) call<&Port::peek>(request);
  return connection_.outcome(request);
}

void RemotePort::cancel(RequestId request) {
  call<&Port::cancel>(request);
  connection_.outcome(request).reset();
}

void RemotePort::release(RequestId request) {
  call<&PortServer::release_named>(std::span(&request, 1));
  // A receive that has met its message has its data, even if the rank never asks.
  if (!connection_.outcome(request)) connection_.hand_over();
  connection_.forget(request);
}

bool RemotePort::watch(std::span<const RequestId> requests, kernel::Token token) {
  return !known_complete(requests) && call<&PortServer::watch_named>(requests, token);
}

sim::Time RemotePort::read_clock() {
  meter_.note_reading();
  begin_query();
  return spin_watch_.reading_ends(0, wait<&Port::read_clock>());
}

void RemotePort::read_group(kernel::GroupId group, std::span<kernel::Rank> members) {
  std::ranges::copy(call<&PortServer::group_members>(group), members.begin());
}

}  // namespace tutti::drivers
