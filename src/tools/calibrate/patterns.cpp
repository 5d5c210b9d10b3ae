#include "tools/calibrate/patterns.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "base/text.hpp"
#include "drivers/schedules/collective_timer.hpp"

namespace tutti::calibrate {
namespace {

// More rounds only repeat these. A stream pays its latency once, and so needs more.
int rounds_to_play(const Experiment& experiment, const Sample& sample) {
  const Pattern pattern = experiment.pattern;
  const int ranks = is_of_one_pair(pattern) ? 2 : experiment.job.ranks;
  if (pattern == Pattern::collective)
    return std::clamp(512 / ranks / ranks, 1, std::min(sample.rounds, 8));
  const bool is_stream = pattern == Pattern::stream || pattern == Pattern::streams;
  return std::min(sample.rounds, std::clamp(2048 / ranks, 8, is_stream ? 200 : 24));
}

coll::Schedule short_answer(coll::Peer partner, bool leads) {
  const coll::Buffer nothing{.count = 0};
  co_yield leads ? receive(nothing, partner) : send(nothing, partner);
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

coll::Schedule probed_calls(const coll::Plan* plan, coll::Call call, int rounds) {
  co_yield release_from_barrier(call.peers);
  for (int round = 0; round < rounds; ++round)
    co_yield plan->schedule(call);
}

class Player {
 public:
  Player(const Experiment& experiment, const Sample& sample, int rounds)
      : experiment_(experiment),
        data_{.count = sample.bytes},
        rounds_(rounds),
        next_(experiment.job.ranks),
        previous_(next_) {
    std::vector<int> ring(next_.size());
    std::iota(ring.begin(), ring.end(), 0);
    std::minstd_rand random(1);
    for (std::size_t at = 1; at < ring.size() && experiment.pattern == Pattern::strangers; ++at)
      std::swap(ring[at], ring[random() % (at + 1)]);
    for (std::size_t at = 0; at < ring.size(); ++at) {
      next_[ring[at]] = ring[(at + experiment.distance) % ring.size()];
      previous_[next_[ring[at]]] = ring[at];
    }
  }

  coll::Schedule schedule(coll::Peers peers) const {
    const Pattern pattern = experiment_.pattern;
    const int distance = experiment_.distance;
    const bool leads = peers.me() / distance % 2 == 0;
    const int other = peers.me() + (leads ? distance : -distance);
    const bool has_partner =
        other < peers.size() && (!is_of_one_pair(pattern) || peers.me() == 0 || other == 0);

    const bool is_probed = !experiment_.job.hosts.empty();
    if (is_probed && !is_of_one_pair(pattern)) co_yield release_from_barrier(peers);
    for (int round = 0; round < rounds_; ++round) {
      if (pattern >= Pattern::ring)
        co_yield round_of_ring(peers[next_[peers.me()]], peers[previous_[peers.me()]]);
      else if (has_partner)
        co_yield round_of_pair(peers[other], leads);
    }
  }

 private:
  coll::Schedule round_of_ring(coll::Peer next, coll::Peer previous) const {
    co_yield coll::post(receive(data_, previous));
    if (experiment_.pattern != Pattern::ring) co_yield coll::post(receive(data_, next));
    co_yield coll::post(send(data_, next));
    if (experiment_.pattern != Pattern::ring) co_yield coll::post(send(data_, previous));
    co_yield coll::wait_all();
  }

  coll::Schedule round_of_pair(coll::Peer partner, bool leads) const {
    const coll::Pieces pieces = data_;
    const coll::step::Message out = send(pieces, partner);
    const coll::step::Message in = receive(pieces, partner);
    const Pattern pattern = experiment_.pattern;
    if (pattern == Pattern::swap || pattern == Pattern::swaps) {
      co_yield coll::exchange(out, in);
    } else if (pattern == Pattern::windows_both_ways) {
      for (int message = 0; message < 2 * experiment_.window; ++message)
        co_yield coll::post(message < experiment_.window ? in : out);
      co_yield coll::wait_all();
    } else if (pattern == Pattern::window || pattern == Pattern::windows) {
      for (int message = 0; message < experiment_.window; ++message)
        co_yield coll::post(leads ? out : in);
      co_yield coll::wait_all();
      co_yield short_answer(partner, leads);
    } else {
      co_yield leads ? out : in;
      if (pattern == Pattern::pingpong || pattern == Pattern::pingpongs) co_yield leads ? in : out;
      if (pattern == Pattern::quickest) co_yield short_answer(partner, leads);
    }
  }

  const Experiment& experiment_;
  coll::Buffer data_;
  int rounds_;
  std::vector<int> next_;  // in the ring, by rank
  std::vector<int> previous_;
};

Prediction prediction_of(const drivers::Timed& result, bool takes_mean, int parts) {
  Prediction prediction{.messages = result.traffic.messages};
  if (result.stop == engine::Stop::done)
    prediction.seconds =
        sim::to_seconds(std::max<sim::Time>(takes_mean ? result.mean : result.time, 1)) / parts;
  else if (result.stop == engine::Stop::work_limit)
    prediction.obstacle = "it takes too long to simulate";
  else
    prediction.obstacle = "its simulation does not end";
  return prediction;
}

}  // namespace

Prediction play(const Experiment& experiment, const Sample& sample, scenario::Scenario scenario,
                coll::Chooser& chooser, std::uint64_t most_messages) {
  const int rounds = rounds_to_play(experiment, sample);
  const engine::Limits limits{.messages = most_messages};
  if (experiment.pattern == Pattern::collective) {
    const drivers::CollectiveTimer timer(std::move(scenario), chooser, experiment.collective);
    const std::string name =
        experiment.algorithm.empty() ? "selector:default" : experiment.algorithm;
    try {
      chooser.choice(experiment.collective, name);
    } catch (const InputError& error) {
      return {.obstacle = error.what()};
    }
    const coll::Plan& plan = timer.plan(name, sample.bytes);
    if (plan.fell_back && chooser.choice(experiment.collective, name).algorithm)
      return {.obstacle = plan.note};
    if (experiment.job.on_gpus)
      return prediction_of(timer.time_on_stream(plan, sample.bytes, limits), experiment.takes_mean,
                           1);
    if (experiment.job.hosts.empty())
      return prediction_of(timer.time(plan, sample.bytes, limits), experiment.takes_mean, 1);
    const auto schedule_of = [&](const coll::Call& call) {
      return probed_calls(&plan, call, rounds);
    };
    return prediction_of(
        drivers::run_schedules(timer.scenario(), chooser, timer.calls_of(sample.bytes), schedule_of,
                               limits, {rounds}),
        false, rounds);
  }

  if (experiment.pattern == Pattern::quickest) scenario.model.protocol.transport->jitter = 0;
  const Player player(experiment, sample, rounds);
  const int ranks = scenario.ranks();
  const drivers::Timed result = drivers::run_schedules(
      std::move(scenario), chooser,
      [&](int rank) { return coll::Call{.peers = coll::Peers(ranks, rank)}; },
      [&](const coll::Call& call) { return player.schedule(call.peers); }, limits, {0});
  const bool goes_and_returns =
      experiment.pattern == Pattern::pingpong || experiment.pattern == Pattern::pingpongs;
  return prediction_of(result, false, rounds * (goes_and_returns ? 2 : 1));
}

}  // namespace tutti::calibrate
