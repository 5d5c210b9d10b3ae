#include "tools/calibrate/rehearsal.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/text.hpp"
#include "drivers/schedules/bare_schedules.hpp"

namespace tutti::tools {
namespace {

// More rounds only repeat these. A stream pays its latency once, and so needs more.
int rehearsed_rounds(const Experiment& experiment) {
  const bool is_stream =
      experiment.traffic == Traffic::stream || experiment.traffic == Traffic::streams;
  return std::min(experiment.rounds, is_stream ? 200 : 24);
}

// The skeleton's routes, over links with the figures of a guess.
class GuessedRoutes final : public machine::Topology {
 public:
  GuessedRoutes(const machine::Machine& skeleton, const Guess& guess)
      : skeleton_(skeleton), guess_(guess) {}

  std::string name() const override { return skeleton_.description(); }

  void route(machine::HostId from, machine::HostId to, machine::Route& links) const override {
    const std::size_t first = links.size();
    skeleton_.route(from, to, links);
    for (machine::Link& link : std::span(links).subspan(first))
      guess_.adjust(link.bandwidth, link.latency);
  }

 private:
  const machine::Machine& skeleton_;
  const Guess& guess_;
};

// A host keeps its name where the skeleton has it. The others take the free hosts in order.
std::vector<machine::HostId> place_ranks(const machine::Machine& skeleton,
                                         const std::vector<std::string>& names) {
  const std::set<std::string> distinct(names.begin(), names.end());
  if (distinct.size() > skeleton.host_count()) {
    throw InputError("the measurements are of {}, but the platform has only {}",
                     counted(distinct.size(), "host"), skeleton.host_count());
  }
  std::vector<machine::HostId> free_hosts =
      skeleton.first_hosts(static_cast<machine::HostId>(distinct.size()));
  std::map<std::string, machine::HostId> places;
  for (const std::string& name : distinct) {
    if (const auto host = skeleton.find_host(name)) std::erase(free_hosts, places[name] = *host);
  }

  std::vector<machine::HostId> hosts;
  std::size_t taken = 0;
  for (const std::string& name : names) {
    if (!places.contains(name) && taken == free_hosts.size())
      throw InputError("the platform has no host left for {}", quote(name));
    if (!places.contains(name)) places[name] = free_hosts[taken++];
    hosts.push_back(places[name]);
  }
  return hosts;
}

coll::Schedule short_answer(coll::Peer partner, bool leads) {
  const coll::Buffer nothing{.count = 0};
  co_yield leads ? receive(nothing, partner) : send(nothing, partner);
}

coll::Schedule windowed_round(coll::Peer partner, bool leads, coll::Buffer data) {
  for (int message = 0; message < window_size; ++message)
    co_yield coll::post(leads ? send(data, partner) : receive(data, partner));
  co_yield coll::wait_all();
  co_yield short_answer(partner, leads);
}

// Ranks leave the probe's barrier one after another, which can decide who answers whom first.
coll::Schedule release_from_barrier(coll::Peers peers) {
  const coll::Buffer word{.count = 8};
  const int me = peers.me();
  int bit = me > 0 ? me & -me : static_cast<int>(std::bit_ceil<unsigned>(peers.size()));
  if (me > 0) co_yield receive(word, peers[me - bit]);
  for (bit /= 2; bit > 0; bit /= 2) {
    if (me + bit < peers.size()) co_yield send(word, peers[me + bit]);
  }
}

// The same messages as probe.c's.
coll::Schedule rounds_of(Experiment experiment, coll::Peers peers) {
  const auto [traffic, distance, bytes, rounds, seconds] = experiment;
  const coll::Buffer data{.count = bytes};
  const bool leads = peers.me() / distance % 2 == 0;
  const int other = peers.me() + (leads ? distance : -distance);
  const bool of_a_pair = !is_among_all(traffic);
  const bool takes_part = other < peers.size() && (!of_a_pair || peers.me() == 0 || other == 0);

  if (!of_a_pair) co_yield release_from_barrier(peers);
  for (int round = 0; round < rounds; ++round) {
    if (traffic == Traffic::ring) {
      co_yield coll::exchange(send(data, peers.ahead(distance)),
                              receive(data, peers.behind(distance)));
    } else if (!takes_part) {
      co_return;
    } else if (traffic == Traffic::swap || traffic == Traffic::swaps) {
      co_yield coll::exchange(send(data, peers[other]), receive(data, peers[other]));
    } else if (traffic == Traffic::window) {
      co_yield windowed_round(peers[other], leads, data);
    } else {
      const coll::Pieces pieces = data;
      const coll::step::Message out = send(pieces, peers[other]);
      const coll::step::Message in = receive(pieces, peers[other]);
      co_yield leads ? out : in;
      if (traffic == Traffic::pingpong) co_yield leads ? in : out;
      if (traffic == Traffic::quickest) co_yield short_answer(peers[other], leads);
    }
  }
}

}  // namespace

void Guess::adjust(double& bandwidth, double& latency) const {
  if (const auto kind = bandwidth_factors.find(bandwidth); kind != bandwidth_factors.end())
    bandwidth *= kind->second;
  latency *= latency_factor;
}

Rehearsal::Rehearsal(const machine::Machine& skeleton, const Measurements& measurements)
    : skeleton_(skeleton),
      experiments_(measurements.experiments),
      hosts_(place_ranks(skeleton, measurements.hosts.empty()
                                       ? std::vector<std::string>{"one host", "another"}
                                       : measurements.hosts)) {}

Rehearsal Rehearsal::only(std::initializer_list<Traffic> kinds) const {
  Rehearsal part = *this;
  std::erase_if(part.experiments_, [&](const Experiment& experiment) {
    return std::ranges::count(kinds, experiment.traffic) == 0;
  });
  return part;
}

std::map<double, double> Rehearsal::link_kinds() const {
  std::map<double, double> kinds;
  for (const Experiment& experiment : experiments_) {
    machine::Route route;
    const machine::HostId peer = hosts_[experiment.distance];
    if (peer != hosts_[0]) skeleton_.route(hosts_[0], peer, route);
    for (const machine::Link& link : route)
      kinds[link.bandwidth] = 1;
  }
  return kinds;
}

bool Rehearsal::measures_shared_memory() const {
  return hosts_[0] == hosts_[1];
}

std::vector<double> Rehearsal::ratios(const Guess& guess) const {
  const auto machine =
      std::make_shared<const machine::Machine>(skeleton_.host_count(), skeleton_.link_count(),
                                               std::make_shared<GuessedRoutes>(skeleton_, guess));
  model::NativeModel calm_model = guess.model;
  calm_model.jitter = 0;
  const scenario::Scenario usual{{}, machine, hosts_, model_of(guess.model)};
  const scenario::Scenario calm{{}, machine, hosts_, model_of(calm_model)};

  const auto seconds_of = [&](const Experiment& experiment) {
    const engine::Result result = drivers::run_schedules(
        experiment.traffic == Traffic::quickest ? calm : usual, *chooser_,
        [&](int rank) { return coll::Call{.peers = coll::Peers(usual.ranks(), rank)}; },
        [&](const coll::Call& call) { return rounds_of(experiment, call.peers); });
    const sim::Time time = result.stop == engine::Stop::done ? result.time : sim::horizon;
    return sim::to_seconds(std::max<sim::Time>(time, 1));
  };

  std::vector<double> all;
  for (Experiment experiment : experiments_) {
    const double round_seconds = experiment.seconds / experiment.rounds;
    experiment.rounds = rehearsed_rounds(experiment);
    const double seconds = seconds_of(experiment);
    all.push_back(seconds / experiment.rounds / round_seconds);
  }
  return all;
}

}  // namespace tutti::tools
