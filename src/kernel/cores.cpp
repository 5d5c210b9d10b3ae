#include "kernel/cores.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"

namespace tutti::kernel {

bool Cores::is_priced_in_flops(Work work) const {
  return work.unit == Work::flops || (work.unit != Work::host_seconds && protocol_.real_speed > 0);
}

double Cores::seconds_on_free_core(Rank rank, Work work) const {
  if (!(work.amount + work.memory_seconds > 0)) return 0;
  if (work.unit == Work::host_seconds) return work.amount;
  const double speed = platform_.host_speed(places_.hosts[rank]);
  if (speed == 0 && is_priced_in_flops(work)) {
    throw InputError("rank {} cannot compute on host '{}', whose speed is 0", rank,
                     platform_.host_name(places_.hosts[rank]));
  }
  if (work.unit == Work::flops) return work.amount / speed;
  const double slowdown = protocol_.slowdown(platform_, places_.hosts[rank]);
  if (work.memory_seconds == 0) return work.amount * slowdown;
  const double waiting = work.memory_seconds / platform_.inside(places_.hosts[rank]).memory_speed;
  return work.amount * slowdown + waiting * (is_priced_in_flops(work) ? slowdown : 1);
}

bool Cores::shares_core(Rank rank) {
  if (!surveyed_) find_shared_hosts();
  return !shared_.empty() && shared_of_rank_[rank] != unshared;
}

void Cores::start(Rank rank, Work work, Rank waiter, sim::Time delay, sim::Time served) {
  const sim::Time whole = sim::from_seconds(seconds_on_free_core(rank, work));
  const sim::Time duration = delay + std::max<sim::Time>(whole - served, 0);
  has_priced_flops_ |= work.amount > 0 && is_priced_in_flops(work);
  if (duration == 0) return agenda_.wake_after(waiter, 0);

  const bool shares_core = this->shares_core(rank);
  if (work.memory_bytes > 0 && network_.node_model() != nullptr) {
    // Meanwhile it has moved some bytes: at its full rate if memory was idle, and few if it was
    // not.
    const double part = served < whole ? sim::to_seconds(served) / sim::to_seconds(whole) : 1;
    const double bytes = served > 0 ? work.memory_bytes * (1 - part / 2) : work.memory_bytes;
    network_.stream(agenda_.now(), places_[rank], bytes, bytes / sim::to_seconds(duration), waiter);
    ++streams_;
    if (!shares_core) return;
    in_two_parts_.insert(waiter);
  }
  if (!shares_core) return agenda_.wake_after(waiter, duration);

  SharedHost& host = shared_[shared_of_rank_[rank]];
  catch_up(host);
  host.tasks.emplace(host.progress + static_cast<double>(duration), started_++, waiter);
  plan(shared_of_rank_[rank]);
}

void Cores::find_shared_hosts() {
  surveyed_ = true;
  std::vector<std::uint32_t> of_host(*std::ranges::max_element(places_.hosts) + 1);
  for (const machine::HostId host : places_.hosts)
    ++of_host[host];

  // Each host's number of ranks gives way to its place among the shared ones.
  for (machine::HostId host = 0; host < of_host.size(); ++host) {
    const std::uint32_t ranks = std::exchange(of_host[host], unshared);
    if (ranks == 0 || (ranks <= platform_.host_cores(host) && !platform_.speed_profile(host)))
      continue;
    of_host[host] = shared_.size();
    shared_.push_back({host});
  }
  if (shared_.empty()) return;
  for (const machine::HostId host : places_.hosts)
    shared_of_rank_.push_back(of_host[host]);
}

void Cores::catch_up(SharedHost& host) {
  const sim::Time elapsed = agenda_.now() - std::exchange(host.updated, agenda_.now());
  host.progress = host.tasks.empty() ? 0 : host.progress + static_cast<double>(elapsed) * host.rate;
}

// An earlier plan's event stays in the queue, and is ignored when it comes.
void Cores::plan(std::uint32_t index) {
  SharedHost& host = shared_[index];
  host.next_change = sim::never;
  if (host.tasks.empty()) return;
  const double cores = platform_.host_cores(host.id);
  host.rate = std::min(1.0, cores / static_cast<double>(host.tasks.size()));
  sim::Time speed_changes = sim::never;
  if (const machine::Profile* profile = platform_.speed_profile(host.id)) {
    const auto [fraction, until] = profile->at(sim::to_seconds(agenda_.now()));
    host.rate *= fraction;
    speed_changes = std::max(sim::from_seconds(until), agenda_.now() + 1);
  }
  const double left = std::max(0.0, std::get<double>(host.tasks.top()) - host.progress);
  host.next_change =
      std::min(speed_changes, agenda_.now() + sim::from_seconds(left / host.rate / sim::second));
  changes_.push(host.next_change, index);
}

void Cores::end_part(Rank waiter) {
  if (in_two_parts_.erase(waiter) == 0) agenda_.make_ready({waiter});
}

void Cores::advance() {
  std::vector<std::uint32_t>& ended = network_.ended_streams();
  for (const std::uint32_t waiter : ended)
    end_part(static_cast<Rank>(waiter));
  streams_ -= ended.size();
  ended.clear();

  while (changes_.next_time() == agenda_.now()) {
    const std::uint32_t index = changes_.pop();
    SharedHost& host = shared_[index];
    if (host.next_change != agenda_.now()) continue;
    catch_up(host);
    const double within_rounding = host.progress + host.rate;
    while (!host.tasks.empty() && std::get<double>(host.tasks.top()) <= within_rounding) {
      end_part(std::get<Rank>(host.tasks.top()));
      host.tasks.pop();
      ++ended_;
    }
    plan(index);
  }
}

}  // namespace tutti::kernel
