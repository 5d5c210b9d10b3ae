#include "drivers/program/processes/port_server.hpp"

#include <tuple>

#include "drivers/program/processes/remote_memory.hpp"

namespace tutti::drivers {

using kernel::RequestId;

PortServer::Waiter::Waiter(PortServer& server, kernel::Rank owner, Seat number)
    : rank(owner), seat(number), coroutine([&server, number] { server.wait_at(number); }) {}

PortServer::PortServer(kernel::Kernel& kernel, CodeMap& code, os::Packet& calls,
                       std::vector<os::Packet>& orders)
    : LocalPort(kernel),
      kernel_(kernel),
      code_(code),
      calls_(calls),
      orders_(orders),
      clients_(orders.size()) {
  // A poll of a process takes some thirty times as long to simulate as a fiber's.
  kernel.spins().set_patience(kernel::Spins::usual_patience / 32);
  for (kernel::Rank each = 0; each < std::ssize(clients_); ++each) {
    clients_[each].waiters.push_back(each);
    waiters_.emplace_back(*this, each, 0);
  }
}

bool PortServer::take_turn(kernel::Turn turn) {
  if (turn.token == kernel::program_token) {
    if (waiters_[turn.rank].waiting) return go_on_waiting(turn.rank);
    Client& client = clients_[rank_of(turn)];
    if (turn.rank == client.alarm) client.served = kernel_.now() - client.set_out_at;
    admit(rank_of(turn));  // It is that, or its first turn.
    return true;
  }
  begin_turn(turn);
  if (const auto watched = clients_[rank()].watched.extract(turn.token)) {
    for (const RequestId each : watched.mapped())
      tell_outcome(each);
  }
  orders_[rank()].put(Order::task, kernel_.now(), turn.token);
  return true;
}

void PortServer::admit(kernel::Rank rank) {
  begin_turn({rank});
  answer();
}

template <class Parameter>
auto PortServer::read_argument(Names& names) {
  if constexpr (std::is_same_v<Parameter, RequestId>)
    return request(names.emplace_back(calls_.get<RequestId>()));
  else if constexpr (std::is_same_v<Parameter, std::span<const RequestId>>)
    return requests(names = unmarshal<Names>(calls_));
  else
    return unmarshal<Parameter>(calls_);
}

// An answer also brings the outcome of the first complete request among the arguments, which saves
// the rank from asking.
template <class Result, class Class, class... Parameters>
void PortServer::serve(Result (Class::*function)(Parameters...), Seat seat) {
  Names names;
  const std::tuple arguments{static_cast<Class*>(this),
                             read_argument<std::decay_t<Parameters>>(names)...};
  if constexpr (std::is_void_v<Result>) {
    std::apply(function, arguments);
    if (seat != no_seat) answer_seat(seat);
  } else if constexpr (std::is_same_v<Result, RequestId>) {
    const RequestId id = std::apply(function, arguments);
    request(calls_.get<RequestId>()) = id;
  } else {
    const Result result = std::apply(function, arguments);
    for (const RequestId name : names) {
      if (tell_outcome(name)) break;
    }
    answer_seat(seat, marshal<Result>(result));
  }
}

void PortServer::perform(Call call) {
  if (call == Call::wait) return start_wait(calls_.get<Seat>());
  Calls::visit(static_cast<int>(call) - static_cast<int>(Call::enter),
               [this](auto function) { serve(function, no_seat); });
}

// In the seat's coroutine. `calls_` holds other calls once the wait has begun.
void PortServer::wait_at(Seat seat) {
  static_assert(Waits::index_of<&Port::sleep>() == static_cast<int>(Wait::sleep));
  Waits::visit(static_cast<int>(calls_.get<Wait>()), [&](auto function) { serve(function, seat); });
}

RequestId PortServer::post_send(kernel::Send send, bool enclosed) {
  if (enclosed) send.data = RemoteMemory::enclosed(calls_.take(send.data.bytes), send.data.bytes);
  return post(send);
}

void PortServer::release_named(const Names& names) {
  for (const RequestId name : names)
    release(std::exchange(request(name), kernel::no_request));
}

std::vector<kernel::Outcome> PortServer::finish_named(const Names& names) {
  std::vector<kernel::Outcome> outcomes(names.size());
  finish(requests(names), outcomes);
  for (const RequestId name : names)
    request(name) = kernel::no_request;
  return outcomes;
}

bool PortServer::watch_named(const Names& names, kernel::Token token) {
  const bool watching = watch(requests(names), token);
  if (watching) {
    clients_[rank()].watched[token] = names;
  } else {
    for (const RequestId name : names)
      tell_outcome(name);
  }
  return watching;
}

std::vector<kernel::Rank> PortServer::group_members(kernel::GroupId group) {
  std::vector<kernel::Rank> members(group_size(group));
  read_group(group, members);
  return members;
}

void PortServer::begin_outing(sim::Time window) {
  Client& client = clients_[rank()];
  if (client.alarm == kernel::unknown_rank) {
    client.alarm = static_cast<kernel::Rank>(waiters_.size());
    waiters_.emplace_back(*this, rank(), no_seat);
  }
  client.set_out_at = kernel_.clock_of(rank());
  set_out();
  set_alarm(client.alarm, client.set_out_at + window);
}

void PortServer::start_wait(Seat seat) {
  std::vector<kernel::Rank>& own = clients_[rank()].waiters;
  while (std::ssize(own) <= seat) {
    waiters_.emplace_back(*this, rank(), static_cast<Seat>(own.size()));
    own.push_back(static_cast<kernel::Rank>(waiters_.size() - 1));
  }
  go_on_waiting(own[seat]);
}

bool PortServer::go_on_waiting(kernel::Rank waiter) {
  Waiter& one = waiters_[waiter];
  begin_turn({one.rank}, waiter);
  one.waiting = !one.coroutine.resume();
  return !one.waiting;
}

RequestId& PortServer::request(RequestId name) {
  std::vector<RequestId>& ids = clients_[rank()].requests;
  const auto index = static_cast<std::size_t>(name);
  if (index >= ids.size()) ids.resize(index + 1, kernel::no_request);
  return ids[index];
}

std::vector<RequestId> PortServer::requests(const Names& names) {
  std::vector<RequestId> ids = names;
  for (RequestId& id : ids)
    id = request(id);
  return ids;
}

// False if the request is pending, or has been released.
bool PortServer::tell_outcome(RequestId name) {
  const RequestId id = request(name);
  const std::optional<kernel::Outcome> outcome = id == kernel::no_request ? std::nullopt : peek(id);
  if (outcome) orders_[rank()].put(Order::outcome, name, *outcome);
  return outcome.has_value();
}

}  // namespace tutti::drivers
