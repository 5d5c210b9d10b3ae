#include "tools/workload.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "coll/language/strand.hpp"

namespace tutti::tools {
namespace {

struct Transfer {
  bool is_sent = false;
  int peer = 0;
  coll::Count bytes = 0;
};

// All that one rank does.
struct RankWork {
  coll::Count unit_bytes = 1;
  std::uint64_t eager_limit = 0;
  std::vector<Transfer> transfers;
  coll::Count copied = 0;
  coll::Count reduced = 0;
  std::int64_t pending = 0;  // transfers
  std::int64_t most_pending = 0;
  std::int64_t skipped = 0;  // as loops of the simulation would
};

// Runs one rank's schedule alone, as if every message were complete at once.
class DryRun final : public coll::Strand {
 public:
  DryRun(coll::Schedule schedule, RankWork& work, int lane = 0)
      : Strand(std::move(schedule), lane), work_(work) {}

 private:
  void start(const coll::step::Message& message) override {
    const coll::Count bytes = (message.data.count() + message.padding) * work_.unit_bytes;
    const bool is_sent = message.direction == coll::step::Direction::send;
    work_.transfers.push_back({is_sent, message.rank, bytes});
    // Nothing holds up a strand that only sends short messages, so those pile up.
    const bool is_eager = is_sent && static_cast<std::uint64_t>(bytes) < work_.eager_limit;
    eager_in_a_row_ = is_eager ? eager_in_a_row_ + 1 : 0;
    work_.most_pending = std::max({work_.most_pending, ++work_.pending, eager_in_a_row_});
    ++pending_;
    ++in_round_;
  }
  bool settle(coll::step::Wait wait) override {
    const coll::Ticket ended = std::min(wait.last - wait.first, pending_);
    pending_ -= ended;
    work_.pending -= ended;
    return true;
  }
  void note_round(coll::Repetition& loop) override {
    constexpr int rounds_to_settle = 200;
    const std::int64_t transfers = std::exchange(in_round_, 0);
    if (loop.done > rounds_to_settle) work_.skipped += transfers;
  }
  void perform(const coll::step::Copy& copy) override {
    work_.copied += copy.from.count() * work_.unit_bytes;
  }
  void perform(const coll::step::Combine& combine) override {
    work_.reduced += combine.operand.count() * work_.unit_bytes;
  }
  coll::Area new_area(coll::Count /*count*/) override { return coll::Area::first_scratch; }
  std::unique_ptr<Strand> branch(coll::Schedule schedule, int lane) override {
    return std::make_unique<DryRun>(std::move(schedule), work_, lane);
  }

  RankWork& work_;
  coll::Ticket pending_ = 0;  // of this strand
  std::int64_t in_round_ = 0;
  std::int64_t eager_in_a_row_ = 0;
};

RankWork work_of(const coll::Plan& plan, const coll::Call& call, std::uint64_t eager_limit = 0) {
  RankWork work{call.unit_bytes, eager_limit};
  DryRun(plan.schedule(call), work).advance();
  return work;
}

double core_seconds(const model::Model& model, int rank, const RankWork& work) {
  const kernel::Protocol& protocol = model.protocol;
  if (!model.network.node) return 0;
  const double at_best = std::min(1.0, model.network.node->cache_factor(0));
  const kernel::CallCosts& costs = protocol.call_costs_of(rank);
  double seconds = at_best * (protocol.handling.copy * static_cast<double>(work.copied) +
                              protocol.handling.reduce * static_cast<double>(work.reduced));
  for (const Transfer& transfer : work.transfers) {
    if (transfer.is_sent) seconds += sim::to_seconds(time_for(costs.start_send, transfer.bytes));
  }
  return seconds;
}

// The traffic between one host and all others.
class HostTraffic {
 public:
  HostTraffic(const scenario::Scenario& scenario, machine::HostId host)
      : scenario_(scenario), wires_(scenario.model.network), host_(host) {}

  void add(const Transfer& transfer) {
    const machine::HostId other = scenario_.hosts[transfer.peer];
    if (other == host_) return;
    const std::uint64_t bytes = transfer.bytes + wires_.envelope_bytes;
    const Pair pair = transfer.is_sent ? Pair{host_, other} : Pair{other, host_};
    bytes_[pair] += static_cast<double>(bytes) / wires_.factors_for(bytes).bandwidth;
    if (transfer.is_sent) ++departures_;
  }

  double seconds() const {
    const auto& transport = scenario_.protocol().transport;
    const double gap = transport ? sim::to_seconds(transport->injection_gap) /
                                       scenario_.machine->inside(host_).nics
                                 : 0;
    return std::max(gap * (departures_ - 1), busiest_link_seconds());
  }

 private:
  using Pair = std::pair<machine::HostId, machine::HostId>;

  double busiest_link_seconds() const {
    if (!scenario_.machine->changing_links().empty()) return 0;
    double most = 0;
    std::map<machine::LinkId, double> loads;
    for (const auto& [pair, bytes] : bytes_) {
      machine::Route route;
      scenario_.machine->route(pair.first, pair.second, route);
      for (const machine::Link& link : route) {
        if (link.sharing != machine::Sharing::shared) continue;
        const double load = loads[link.id] += bytes * (1 + wires_.wire_overhead);
        most = std::max(most, (load - wires_.burst_bytes) / link.bandwidth);
      }
    }
    return most;
  }

  const scenario::Scenario& scenario_;
  const network::Model& wires_;
  machine::HostId host_;
  std::map<Pair, double> bytes_;
  double departures_ = 0;
};

}  // namespace

Workload estimate_workload(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                           coll::Count bytes) {
  constexpr std::int64_t widest_window = 256;

  // Of one end of a message, and of a rank.
  constexpr double seconds_of_end = 0.6e-6;
  constexpr double bytes_of_end = 280;
  constexpr double bytes_of_rank = 3 << 10;

  const scenario::Scenario& scenario = timer.scenario();
  const drivers::CallOf call_of = timer.calls_of(bytes);
  const kernel::EagerLimits eager_limits(scenario.protocol(), {scenario.hosts});
  Workload all;
  const auto add = [&](int rank, double like_it) {
    const RankWork work = work_of(
        plan, call_of(rank),
        std::max(eager_limits.between(0, 0), eager_limits.between(0, scenario.ranks() - 1)));
    const auto ends = static_cast<double>(work.transfers.size());
    const auto skipped = static_cast<double>(scenario.options.tolerance > 0 ? work.skipped : 0);
    const auto sends =
        static_cast<int>(std::ranges::count(work.transfers, true, &Transfer::is_sent));
    const bool is_even =
        2 * sends == std::ssize(work.transfers) && (rank == 0 || sends == all.rounds);
    all.rounds = is_even && work.skipped == 0 && work.most_pending <= widest_window ? sends : 0;
    all.may_drift |= work.most_pending > 4;
    all.messages += like_it * ends / 2;
    all.seconds += like_it * (ends - skipped) * seconds_of_end;
    all.bytes += like_it * (bytes_of_rank + bytes_of_end * static_cast<double>(work.most_pending));
  };

  // The root stands only for itself.
  constexpr int most_samples = 7;
  const int others = scenario.ranks() - 1;
  const int samples = std::min(others, most_samples);
  add(0, 1);
  // Trees treat odd and even ranks differently.
  for (int sample = 0; sample < samples; ++sample) {
    const int rank = 1 + sample * others / samples;
    add(others > 2 * samples ? rank + (rank + sample) % 2 : rank,
        static_cast<double>(others) / samples);
  }
  constexpr double fits_the_caches = 32 << 20;
  constexpr double slowdown_by_memory = 3;
  if (all.bytes > fits_the_caches) all.seconds *= slowdown_by_memory;
  return all;
}

double least_seconds(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                     coll::Count bytes) {
  const scenario::Scenario& scenario = timer.scenario();
  const drivers::CallOf call_of = timer.calls_of(bytes);
  const machine::HostId host = scenario.hosts.front();
  HostTraffic traffic(scenario, host);
  double busiest_core = 0;
  for (int rank = 0; rank < scenario.ranks(); ++rank) {
    if (scenario.hosts[rank] != host) continue;
    const RankWork work = work_of(plan, call_of(rank));
    busiest_core = std::max(busiest_core, core_seconds(scenario.model, rank, work));
    for (const Transfer& transfer : work.transfers)
      traffic.add(transfer);
  }
  return std::max(busiest_core, traffic.seconds());
}

}  // namespace tutti::tools
