#include "kernel/kernel.hpp"

#include <algorithm>
#include <tuple>

#include "kernel/chance.hpp"

namespace tutti::kernel {
namespace {

LooseEnd loose_end_of(const Request& request, const Turn* watcher) {
  LooseEnd end{.rank = request.owner,
               .kind = request.kind,
               .envelope = request.envelope,
               .bytes = request.data.bytes,
               .site = request.site,
               .unmatched = request.queued,
               .complete = request.complete,
               .held = !request.released};
  if (request.queued) end.peer = request.kind == RequestKind::send ? request.mailbox : request.from;
  if (watcher != nullptr) {
    end.waiter =
        watcher->token == program_token ? LooseEnd::Waiter::program : LooseEnd::Waiter::task;
    if (ProgressTask::is_on_gpu(watcher->token)) end.waiter = LooseEnd::Waiter::gpu;
  }
  return end;
}

}  // namespace

Kernel::Kernel(network::Network& network, Memory& memory, std::span<const machine::HostId> hosts,
               const Protocol& protocol, std::span<const std::uint32_t> cores)
    : protocol_(protocol),
      messages_(agenda_, requests_, network, memory, {hosts, cores}, protocol_),
      cores_(agenda_, network, {hosts, cores}, protocol_),
      sites_(hosts.size()) {
  const double skew = protocol.transport ? protocol.transport->start_skew : 0;
  Chance chance(protocol.transport ? protocol.transport->seed : 0);
  for (Rank rank = 0; rank < static_cast<Rank>(hosts.size()); ++rank) {
    const sim::Time start = protocol.start_cost + sim::from_seconds(skew * chance.fraction());
    if (start > 0)
      agenda_.wake_after(rank, start);
    else
      agenda_.make_ready({rank});
  }
}

bool Kernel::pass_time(sim::Time limit) {
  spins_.rouse();
  if (!has_events()) return false;
  const sim::Time until =
      std::min({agenda_.next_alarm(), cores_.next_change(), spins_.next_alarm(), limit});
  if (messages_.in_flight() || cores_.is_streaming())
    messages_.advance(until);
  else
    agenda_.move_to(until);
  if (cores_.busy()) cores_.advance();
  if (spins_.has_alarms()) spins_.advance();
  return agenda_.has_ready() || agenda_.now() < limit;
}

bool Kernel::ends_absence(Turn turn) {
  if (ProgressTask::is_on_gpu(turn.token)) return true;
  if (turn.token != program_token) {
    absences_->put_off(turn);
    return false;
  }
  absences_->come_back(turn.rank, agenda_);
  messages_.catch_up(turn.rank);
  return true;
}

std::vector<LooseEnd> Kernel::loose_ends() const {
  std::vector<LooseEnd> all;
  for (const RequestId id : requests_.in_use()) {
    const Request& request = requests_[id];
    if (request.envelope.tag != standing_tag)
      all.push_back(loose_end_of(request, requests_.watcher(request)));
  }
  for (const auto& [waiter, probe] : probes_)
    all.push_back(probe);
  std::ranges::sort(all, {}, [](const LooseEnd& one) {
    return std::tuple(one.rank, one.kind, one.peer, one.envelope.context, one.envelope.source,
                      one.envelope.tag, one.site.function, one.bytes);
  });
  return all;
}

CallSite Kernel::origin_of(ContextId context) const {
  const std::size_t pair = (context - self_context) / 2;
  return pair >= 1 && pair <= origins_.size() ? origins_[pair - 1] : CallSite();
}

}  // namespace tutti::kernel
