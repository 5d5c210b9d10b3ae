#include "runtime/preload/processes/port_server.hpp"

#include "runtime/preload/processes/remote_memory.hpp"

namespace tutti::runtime {

using kernel::RequestId;

PortServer::Waiter::Waiter(PortServer& server, kernel::Rank owner, Seat number)
    : rank(owner), seat(number), coroutine([&server, number] { server.wait_at(number); }) {}

PortServer::PortServer(kernel::Kernel& kernel, CodeMap& code, host::Packet& calls,
                       std::vector<host::Packet>& orders)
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
    admit(turn.rank);  // its first turn
    return true;
  }
  begin_turn(turn);
  if (const auto watched = clients_[rank()].watched.extract(turn.token)) {
    for (const RequestId each : watched.mapped())
      tell_outcome(each);
  }
  orders_[rank()].put(Order::chore, turn.token);
  return true;
}

void PortServer::admit(kernel::Rank rank) {
  begin_turn({rank});
  answer();
}

void PortServer::perform(Call call) {
  std::vector<kernel::Rank> members;
  switch (call) {
    case Call::enter:
      return enter(calls_.get<kernel::CallSite>());
    case Call::begin_call:
      return begin_call();
    case Call::leave:
      return leave();
    case Call::send:
      return post_send();
    case Call::receive: {
      const RequestId id = post(calls_.get<kernel::Receive>());
      get_request() = id;
      return;
    }
    case Call::open:
      get_request() = open();
      return;
    case Call::close:
      return close(get_request());
    case Call::cancel:
      return cancel(get_request());
    case Call::release:
      return release(std::exchange(get_request(), kernel::no_request));
    case Call::finish_complete: {
      const Named named = get_requests();
      finish(named.ours, {});
      return forget(named);
    }
    case Call::annotate:
      return annotate(calls_.get_text());
    case Call::note_control: {
      const auto level = calls_.get<int>();
      return note_control(level, calls_.get_text());
    }
    case Call::note_collective: {
      const auto part = calls_.get<kernel::CollectivePart>();
      return note_collective(part, calls_.get_text());
    }
    case Call::charge:
      return charge(calls_.get<kernel::Handling>());
    case Call::set_loop:
      return set_loop(calls_.get<kernel::Loop>());
    case Call::drop_group:
      return drop_group(calls_.get<kernel::GroupId>());
    case Call::peek:
      return tell_outcome(calls_.get<RequestId>());
    case Call::watch:
      return start_watch();
    case Call::new_context:
      return answer(new_context());
    case Call::share_group:
      calls_.get_list(members);
      return answer(share_group(members, calls_.get<std::int32_t>()));
    case Call::group_size:
      return answer(group_size(calls_.get<kernel::GroupId>()));
    case Call::read_group: {
      const auto group = calls_.get<kernel::GroupId>();
      members.resize(group_size(group));
      read_group(group, members);
      answer();
      return orders_[rank()].append(std::as_bytes(std::span(members)));
    }
    case Call::add_code_file:
      return answer(code_.add_file(calls_.get_text()));
    case Call::wait:
      return start_wait(calls_.get<Seat>());
    default:  // the conductor's own
      return;
  }
}

void PortServer::post_send() {
  auto send = calls_.get<kernel::Send>();
  if (calls_.get<bool>()) {
    send.data = RemoteMemory::enclosed(calls_.take(send.data.bytes), send.data.bytes);
  }
  const RequestId id = post(send);
  get_request() = id;
}

void PortServer::start_watch() {
  Named named = get_requests();
  const auto token = calls_.get<kernel::Token>();
  const bool watching = watch(named.ours, token);
  if (watching) {
    clients_[rank()].watched[token] = std::move(named.theirs);
  } else {
    for (const RequestId each : named.theirs)
      tell_outcome(each);
  }
  answer(watching);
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

// In the seat's coroutine. `calls_` holds other calls once the wait has begun.
void PortServer::wait_at(Seat seat) {
  switch (calls_.get<Wait>()) {
    case Wait::finish: {
      const Named named = get_requests();
      std::vector<kernel::Outcome> outcomes(named.ours.size());
      finish(named.ours, outcomes);
      forget(named);
      answer_seat(seat);
      return orders_[rank()].append(std::as_bytes(std::span(outcomes)));
    }
    case Wait::wait_any: {
      const Named named = get_requests();
      const std::size_t index = wait_any(named.ours);
      tell_outcome(named.theirs[index]);
      return answer_seat(seat, index);
    }
    case Wait::test: {
      const auto theirs = calls_.get<RequestId>();
      const bool complete = test(request(theirs));
      tell_outcome(theirs);
      return answer_seat(seat, complete);
    }
    case Wait::test_any: {
      const Named named = get_requests();
      const std::optional<std::size_t> index = test_any(named.ours);
      if (index) tell_outcome(named.theirs[*index]);
      return answer_seat(seat, index);
    }
    case Wait::test_probe:
      return answer_seat(seat, test_probe(calls_.get<kernel::Envelope>()));
    case Wait::probe:
      return answer_seat(seat, probe(calls_.get<kernel::Envelope>()));
    case Wait::read_clock:
      return answer_seat(seat, read_clock());
    case Wait::sleep:
      sleep(calls_.get<sim::Time>());
      return answer_seat(seat);
    case Wait::compute:
      compute(calls_.get<kernel::Work>());
      return answer_seat(seat);
  }
}

RequestId& PortServer::request(RequestId theirs) {
  std::vector<RequestId>& requests = clients_[rank()].requests;
  const auto index = static_cast<std::size_t>(theirs);
  if (index >= requests.size()) requests.resize(index + 1, kernel::no_request);
  return requests[index];
}

PortServer::Named PortServer::get_requests() {
  Named named;
  calls_.get_list(named.theirs);
  named.ours.reserve(named.theirs.size());
  for (const RequestId each : named.theirs)
    named.ours.push_back(request(each));
  return named;
}

void PortServer::forget(const Named& named) {
  for (const RequestId each : named.theirs)
    request(each) = kernel::no_request;
}

// It saves the rank from asking.
void PortServer::tell_outcome(RequestId theirs) {
  const RequestId ours = request(theirs);
  if (ours == kernel::no_request) return;
  if (const std::optional<kernel::Outcome> outcome = peek(ours))
    orders_[rank()].put(Order::outcome, theirs, *outcome);
}

}  // namespace tutti::runtime
