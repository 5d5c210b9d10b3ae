#include "kernel/local_port.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tutti::kernel {
namespace {

// To 13 significant bits. The rest is noise, which would fill most of a trace.
double rounded_as_measured(double figure) {
  constexpr std::uint64_t last_bit = std::uint64_t{1} << 40;
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(figure) + last_bit / 2) & -last_bit);
}

}  // namespace

// Tutti's own functions enter without a site.
void LocalPort::tell_call() {
  const CallSite site = kernel_.sites_[rank()];
  if (site.function != 0 || site.return_address != 0) observers().tell(&Observer::entered, site);
}

// Does the rank's progress tasks until its program may go on.
void LocalPort::park() {
  for (suspend(); turn_.token != program_token; suspend())
    hand_over(turn_.token);
}

void LocalPort::park_in_loop() {
  if (!kernel_.spins_.is_idle(rank())) return park();
  kernel_.spins_.count_idle(1);
  park();
  kernel_.spins_.count_idle(-1);
}

RequestId LocalPort::post(const Send& send) {
  if (!ProgressTask::is_on_gpu(turn_.token)) kernel_.spins_.interrupt(rank());
  const RequestId id = kernel_.messages_.post(rank(), kernel_.sites_[rank()], send);
  if (send.offloaded) kernel_.polls_.forget_failures();
  return id;
}

RequestId LocalPort::post(const Receive& receive) {
  if (!ProgressTask::is_on_gpu(turn_.token)) kernel_.spins_.interrupt(rank());
  return kernel_.messages_.post(rank(), kernel_.sites_[rank()], receive);
}

RequestId LocalPort::open() {
  const RequestId id = kernel_.requests_.create(RequestKind::task, rank(), kernel_.sites_[rank()]);
  observers().tell(&Observer::opened, id);
  return id;
}

void LocalPort::close(RequestId request) {
  observers().tell(&Observer::closed, request);
  kernel_.requests_.complete(request);
}

void LocalPort::finish(std::span<const RequestId> requests, std::span<Outcome> outcomes) {
  begin_wait();
  if (kernel_.requests_.watch_all(requests, {waiter_})) park();
  collect(requests, outcomes);
}

// A progress task is told only once all is complete; its wait began with the last thing that it
// did.
void LocalPort::begin_wait() {
  if (!ProgressTask::is_on_gpu(turn_.token)) kernel_.spins_.interrupt(rank());
  Overheads* const overheads = kernel_.messages_.overheads();
  if (overheads && turn_.token == program_token) overheads->occupy(rank(), kernel_.now());
  if (turn_.token == program_token) read_connections();
}

void LocalPort::collect(std::span<const RequestId> requests, std::span<Outcome> outcomes) {
  if (Overheads* const overheads = kernel_.messages_.overheads())
    overheads->collect(rank(), requests, kernel_.now());
  observers().tell(&Observer::finished, requests);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!outcomes.empty()) outcomes[i] = kernel_.requests_[requests[i]].outcome();
    kernel_.messages_.release(requests[i]);
  }
}

std::optional<std::size_t> LocalPort::first_complete(std::span<const RequestId> requests) const {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (kernel_.requests_[requests[i]].complete) return i;
  }
  return std::nullopt;
}

std::size_t LocalPort::wait_any(std::span<const RequestId> requests) {
  if (const std::optional<std::size_t> index = first_complete(requests)) return *index;
  read_connections();
  kernel_.requests_.watch_any(requests, {waiter_});
  park();
  kernel_.requests_.unwatch(requests);
  return *first_complete(requests);
}

void LocalPort::begin_query(sim::Time cost, bool reads_clock) {
  const std::size_t busy = kernel_.cores_.tasks() + (kernel_.messages_.in_flight() ? 1 : 0);
  const Loop loop = std::exchange(loop_, Loop::working);
  kernel_.spins_.begin({rank(), waiter_, loop, last_call(), reads_clock, owed(), cost}, busy);
}

void LocalPort::begin_poll(Poll kind) {
  read_connections();
  if (skips_spins())
    begin_query(kernel_.protocol_.poll_cost, false);
  else
    kernel_.polls_.begin(waiter_, kind, owed());
}

void LocalPort::end_poll(const PollTarget& target, bool found) {
  if (!skips_spins()) kernel_.polls_.end(target.kind, found);
  observers().tell(&Observer::polled, target, found);
}

auto LocalPort::poll(const PollTarget& target, auto look) {
  const Loop loop = loop_;
  begin_poll(target.kind);
  park_in_loop();
  const auto found = look();
  end_poll(target, static_cast<bool>(found));
  if (!found)
    kernel_.pollers_.note_failure(rank(), kernel_.now(), kernel_.sites_[rank()], target, loop);
  return found;
}

// A real library makes progress once in a call, however many requests the call tests.
bool LocalPort::test(RequestId request) {
  if (tester_ == rank() && skips_spins()) {
    loop_ = Loop::working;
    return kernel_.requests_[request].complete;
  }
  const bool found =
      poll({Poll::test, {&request, 1}}, [&] { return kernel_.requests_[request].complete; });
  tester_ = rank();
  return found;
}

std::optional<std::size_t> LocalPort::test_any(std::span<const RequestId> requests) {
  return poll({Poll::test_any, requests}, [&] { return first_complete(requests); });
}

std::optional<Outcome> LocalPort::test_probe(Envelope envelope) {
  return poll({Poll::probe, {}, envelope},
              [&] { return kernel_.messages_.probe(rank(), envelope); });
}

Outcome LocalPort::probe(Envelope envelope) {
  begin_probe(envelope);
  while (true) {
    park();
    if (const std::optional<Outcome> found = look_again(envelope)) return *found;
  }
}

void LocalPort::begin_probe(Envelope envelope) {
  read_connections();
  kernel_.probes_[waiter_] = {.rank = rank(),
                              .envelope = envelope,
                              .site = kernel_.sites_[rank()],
                              .waiter = LooseEnd::Waiter::program,
                              .unmatched = true};
  kernel_.spins_.interrupt(rank());
  if (skips_spins())
    kernel_.agenda_.wake_after(waiter_, owed() + kernel_.protocol_.poll_cost);
  else
    kernel_.polls_.begin_blocking(waiter_, owed());
}

std::optional<Outcome> LocalPort::look_again(Envelope envelope) {
  const std::optional<Outcome> found = kernel_.messages_.probe(rank(), envelope);
  if (!skips_spins()) kernel_.polls_.end_blocking(found.has_value());
  observers().tell(&Observer::polled, PollTarget{Poll::probe, {}, envelope, true},
                   found.has_value());
  if (found) {
    kernel_.probes_.erase(waiter_);
  } else if (skips_spins()) {
    kernel_.spins_.await_news(rank(), waiter_, kernel_.protocol_.poll_cost);
  } else {
    const bool others_are_active =
        kernel_.messages_.in_flight() || kernel_.agenda_.has_ready() || kernel_.cores_.busy();
    kernel_.polls_.retry_blocking(waiter_, others_are_active);
  }
  return found;
}

std::optional<Outcome> LocalPort::peek(RequestId request) {
  const Request& state = kernel_.requests_[request];
  if (!state.complete) return std::nullopt;
  return state.outcome();
}

void LocalPort::cancel(RequestId request) {
  kernel_.messages_.cancel(request);
  if (kernel_.requests_[request].cancelled) observers().tell(&Observer::cancelled, request);
}

void LocalPort::release(RequestId request) {
  observers().tell(&Observer::released, request);
  kernel_.messages_.release(request);
}

bool LocalPort::watch(std::span<const RequestId> requests, Token token) {
  return kernel_.requests_.watch_all(requests, {rank(), token});
}

sim::Time LocalPort::read_clock() {
  const sim::Time now = kernel_.now() + owed();
  observers().tell(&Observer::reads_clock);
  kernel_.pollers_.note_timing(rank());
  const sim::Time cost = kernel_.protocol_.clock_cost;
  if (!skips_spins()) loop_ = Loop::working;
  const bool may_nap = loop_ != Loop::working;
  begin_query(cost, true);
  park_in_loop();
  if (!may_nap) return now;
  const sim::Time napped = kernel_.now() - cost - now;
  if (napped > 0) observers().tell(&Observer::slept, napped);
  return now + napped;
}

void LocalPort::sleep(sim::Time duration) {
  observers().tell(&Observer::slept, duration);
  observers().tell(&Observer::sleeps);
  kernel_.pollers_.note_timing(rank());
  kernel_.spins_.interrupt(rank());
  kernel_.agenda_.wake_after(waiter_,
                             owed() + std::clamp<sim::Time>(duration, 0, sim::horizon + 1));
  leave_mpi();
  park();
}

void LocalPort::stand_by() {
  const sim::Time since = kernel_.now();
  observers().tell(&Observer::sleeps);
  kernel_.spins_.interrupt(rank());
  leave_mpi();
  park();
  observers().tell(&Observer::slept, kernel_.now() - since);
}

void LocalPort::set_out() {
  observers().tell(&Observer::sets_out);
  leave_mpi();
}

void LocalPort::come_back() {
  if (kernel_.absences_ && kernel_.absences_->is_away(rank())) kernel_.ends_absence({rank()});
}

void LocalPort::compute(Work work, sim::Time served) {
  // One that has been served for too long counts as that long, so that its trace agrees.
  if (served > 0 && work.unit == Work::measured) {
    const double excess =
        sim::to_seconds(served) - kernel_.cores_.seconds_on_free_core(rank(), work);
    if (excess > 0) work.amount += excess / kernel_.cores_.seconds_on_free_core(rank(), {1});
  }
  if (work.unit == Work::measured) {
    for (double* figure : {&work.amount, &work.memory_seconds, &work.memory_bytes})
      *figure = rounded_as_measured(*figure);
  }
  observers().tell(&Observer::computes, work);
  if (work.unit != Work::measured) {
    kernel_.pollers_.note_timing(rank());
    kernel_.spins_.interrupt(rank());
  }
  kernel_.cores_.start(rank(), work, waiter_, owed(), served);
  leave_mpi();
  park_in_loop();
}

void LocalPort::annotate(std::span<const char> note, std::span<const RequestId> requests) {
  observers().tell(&Observer::annotated, note, requests);
}

void LocalPort::note_control(int level, std::string_view name) {
  observers().tell(&Observer::controlled, level, name);
}

void LocalPort::note_collective(const CollectivePart& part, std::string_view name) {
  observers().tell(&Observer::joined, part, name);
}

void LocalPort::charge(Handling handling) {
  if (Overheads* const overheads = kernel_.messages_.overheads())
    overheads->charge(rank(), kernel_.now(), handling);
}

// The kernel knows only of a rank's first thread whether it is inside MPI.
void LocalPort::leave_mpi() {
  if (kernel_.absences_ && waiter_ == rank()) kernel_.absences_->leave(rank(), kernel_.now());
}

void LocalPort::read_connections() {
  if (kernel_.absences_ && waiter_ != rank()) kernel_.absences_->note_thread(rank());
  if (!observers().empty()) {
    for (const RequestId id : kernel_.messages_.unread(rank()))
      observers().tell(&Observer::read, id);
  }
  kernel_.messages_.read(rank());
}

ContextId LocalPort::new_context() {
  if (kernel_.origins_.size() < Kernel::remembered_contexts)
    kernel_.origins_.push_back(kernel_.sites_[rank()]);
  return kernel_.last_context_ += 2;
}

GroupId LocalPort::share_group(std::span<const Rank> members, std::int32_t readers) {
  return kernel_.groups_.share(members, readers);
}

std::int32_t LocalPort::group_size(GroupId group) {
  return static_cast<std::int32_t>(kernel_.groups_.members(group).size());
}

void LocalPort::read_group(GroupId group, std::span<Rank> members) {
  std::ranges::copy(kernel_.groups_.members(group), members.begin());
}

void LocalPort::drop_group(GroupId group) {
  kernel_.groups_.drop(group);
}

}  // namespace tutti::kernel
