#include "observe/diagnosis/standstill.hpp"

#include <algorithm>

namespace tutti::observe {
namespace {

using kernel::LooseEnd;
using kernel::Rank;
using kernel::RequestKind;

std::span<const LooseEnd> those_with(Rank rank, Rank LooseEnd::*role,
                                     const std::vector<LooseEnd>& sorted) {
  return {std::ranges::lower_bound(sorted, rank, {}, role),
          std::ranges::upper_bound(sorted, rank, {}, role)};
}

// The lower, the likelier it is to be the mistake. 0 if they differ in no way, or in several.
int kind_of_miss(const LooseEnd& send, const LooseEnd& receive) {
  const kernel::Envelope wanted = receive.envelope;
  const bool same_context = send.envelope.context == wanted.context;
  const bool same_tag = wanted.tag == kernel::any_tag || wanted.tag == send.envelope.tag;
  const bool same_source = wanted.source == kernel::any_source || receive.peer == send.rank ||
                           (same_context && wanted.source == send.envelope.source);
  if (same_context && same_source && !same_tag) return 1;
  if (!same_context && same_source && same_tag) return 2;
  return same_context && !same_source && same_tag ? 3 : 0;
}

}  // namespace

Standstill::Standstill(const kernel::Kernel& kernel, const std::vector<bool>& ended,
                       sim::Time recently)
    : kernel_(kernel), states_(ended.size(), State::outside) {
  const std::vector<LooseEnd> ends = kernel.loose_ends();
  for (const LooseEnd& end : ends) {
    if (end.waiter == LooseEnd::Waiter::program) states_[end.rank] = State::blocked;
    if (end.kind == RequestKind::send && end.unmatched && !end.is_of_collective())
      unreceived_.push_back(end);
  }
  for (Rank rank = 0; rank < ranks(); ++rank) {
    const kernel::Poller& poller = kernel.pollers()[rank];
    if (ended[rank]) {
      states_[rank] = State::ended;
    } else if (!kernel.has_events()) {
      states_[rank] = State::blocked;
    } else if (states_[rank] == State::outside && poller.last_failure > recently) {
      states_[rank] = State::polling;
      if (poller.probed)
        note_if_wanted(
            {.rank = rank, .envelope = *poller.probed, .site = poller.site, .unmatched = true});
    }
  }
  for (const LooseEnd& end : ends)
    note_if_wanted(end);
  std::ranges::stable_sort(wants_, {}, &LooseEnd::rank);
  std::ranges::stable_sort(unreceived_, {}, &LooseEnd::peer);
}

void Standstill::note_if_wanted(const LooseEnd& end) {
  const bool is_operation = end.kind == RequestKind::task && end.site.return_address != 0;
  const bool is_awaited =
      state(end.rank) == State::blocked && end.waiter != LooseEnd::Waiter::nobody;
  if (end.complete || !(end.unmatched || is_operation)) return;
  if (!is_awaited && state(end.rank) != State::polling) return;
  LooseEnd& want = wants_.emplace_back(end);
  const bool in_world = end.envelope.context <= kernel::collective_context(kernel::world_context);
  if (end.kind == RequestKind::receive && in_world) want.peer = end.envelope.source;
}

bool Standstill::any(State state) const {
  return std::ranges::find(states_, state) != states_.end();
}

kernel::CallSite Standstill::call(Rank rank) const {
  return state(rank) == State::polling ? kernel_.pollers()[rank].site : kernel_.last_call(rank);
}

std::span<const LooseEnd> Standstill::wants(Rank rank) const {
  return those_with(rank, &LooseEnd::rank, wants_);
}

// A search in depth, without recursion: the path may hold every rank.
std::vector<Rank> Standstill::cycle() const {
  enum class Mark : std::uint8_t { unseen, on_path, done };
  std::vector<Mark> marks(ranks(), Mark::unseen);
  std::vector<Rank> path;
  std::vector<std::span<const LooseEnd>> untried;
  const auto visit = [&](Rank rank) {
    marks[rank] = Mark::on_path;
    path.push_back(rank);
    untried.push_back(wants(rank));
  };
  for (Rank start = 0; start < ranks(); ++start) {
    if (marks[start] == Mark::unseen) visit(start);
    while (!path.empty()) {
      if (untried.back().empty()) {
        marks[path.back()] = Mark::done;
        path.pop_back();
        untried.pop_back();
        continue;
      }
      const Rank peer = untried.back().front().peer;
      untried.back() = untried.back().subspan(1);
      if (peer < 0 || marks[peer] == Mark::done) continue;
      if (marks[peer] == Mark::on_path) return {std::ranges::find(path, peer), path.end()};
      visit(peer);
    }
  }
  return {};
}

const LooseEnd* Standstill::near_miss(const LooseEnd& receive) const {
  if (receive.kind != RequestKind::receive || receive.is_of_collective()) return nullptr;
  constexpr std::size_t most_looks = 256;
  const std::span<const LooseEnd> sends = those_with(receive.rank, &LooseEnd::peer, unreceived_);
  const LooseEnd* nearest = nullptr;
  for (const LooseEnd& send : sends.first(std::min(sends.size(), most_looks))) {
    const int kind = kind_of_miss(send, receive);
    if (kind != 0 && (nearest == nullptr || kind < kind_of_miss(*nearest, receive)))
      nearest = &send;
  }
  return nearest;
}

}  // namespace tutti::observe
