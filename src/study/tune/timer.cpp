#include "study/tune/timer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exec/phantoms.hpp"
#include "study/collective_time.hpp"

namespace tutti::study::tune {
namespace {

// In a model with noise, the winner of one run may only have been lucky. Many ranks even it out.
std::deque<runtime::Cluster> with_seeds(const runtime::ClusterOptions& options) {
  constexpr int seeds = 4;
  constexpr int most_ranks = 64;
  std::deque<runtime::Cluster> clusters;
  const auto& transport = clusters.emplace_back(options).protocol().transport;
  const bool is_noisy = transport && (transport->jitter > 0 || transport->noise > 0);
  if (!is_noisy || options.ranks > most_ranks) return clusters;
  for (int seed = 1; seed < seeds; ++seed) {
    runtime::ClusterOptions other = options;
    other.set.push_back(fmt::format("model.seed={}", transport->seed ^ (seed << 8)));
    clusters.emplace_back(other);
  }
  return clusters;
}

// The whole time of a run that was cut off with a fraction of its messages sent. Its start says
// too little of its pace.
std::optional<double> projection(double limit, double fraction) {
  constexpr double telling = 0.25;
  constexpr double at_most = 0.95;
  if (fraction < telling) return std::nullopt;
  return limit / std::min(fraction, at_most);
}

coll::Schedule in_a_row(const coll::Plan* plan, coll::Call call, int calls) {
  for (int made = 0; made < calls; ++made)
    co_yield plan->schedule(call);
}

}  // namespace

Timer::Timer(const runtime::ClusterOptions& options, const Contest& contest, int calls)
    : collective_(contest.collective),
      calls_(calls),
      clusters_(with_seeds(options)),
      chooser_(contest.terms.selector, {}, contest.terms.plugins),
      surroundings_(sample_surroundings(clusters_.front(), chooser_)) {}

std::optional<double> Timer::seconds(const std::string& algorithm, coll::Count bytes,
                                     double limit) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  if (plan == nullptr) return std::nullopt;
  Record& record = record_of(*plan, bytes);
  if (!record.seconds && record.least_seconds < limit) simulate(*plan, bytes, limit, record);
  return record.seconds && *record.seconds <= limit ? record.seconds : std::nullopt;
}

double Timer::messages(const std::string& algorithm, coll::Count bytes) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  return plan ? record_of(*plan, bytes).messages : 0;
}

const coll::Plan* Timer::plan_of(const std::string& algorithm, coll::Count bytes) {
  const coll::Call call = calls_of(bytes)(0);
  if (algorithm.empty()) return &chooser_.plan(call);
  const coll::Plan& plan = chooser_.plan(call, chooser_.choice(collective_, algorithm));
  return plan.fell_back ? nullptr : &plan;
}

Record& Timer::record_of(const coll::Plan& plan, coll::Count bytes) {
  History& history = histories_[plan.algorithm + "," + plan.parameters];
  const auto [place, is_new] = history.try_emplace(bytes);
  Record& record = place->second;
  if (!is_new) return record;

  record.messages = estimate_messages(clusters_.front(), plan, calls_of(bytes));
  if (record.messages < costly_messages) return record;
  // Calls in a row overlap, but all of them take as long as one at least.
  record.least_seconds = least_seconds(clusters_.front(), plan, calls_of(bytes)) / calls_;
  infer_from_smaller(history, bytes);
  return record;
}

CallOf Timer::calls_of(coll::Count bytes) const {
  return [this, bytes](int rank) {
    return coll::sample_call(collective_, clusters_.front().ranks(), rank, 0, bytes, surroundings_);
  };
}

void Timer::simulate(const coll::Plan& plan, coll::Count bytes, double limit, Record& record) {
  const auto calls = static_cast<double>(clusters_.size() * calls_);
  const auto schedule_of = [&](const coll::Call& call) { return in_a_row(&plan, call, calls_); };
  double total = 0;
  for (const runtime::Cluster& cluster : clusters_) {
    network::Network network = cluster.new_network();
    exec::Phantoms phantoms(network, cluster.hosts(), cluster.protocol(), chooser_);
    const sim::Time left = sim::from_seconds(std::max(limit * calls - total, 0.0));
    const auto time = phantoms.play(calls_of(bytes), schedule_of, {.time = left});
    if (!time) {
      record.least_seconds = limit;
      const auto sent = static_cast<double>(phantoms.messages());
      record.projected = projection(limit, sent / (record.messages * calls_));
      return;
    }
    total += sim::to_seconds(*time);
  }
  record.seconds = total / calls;
}

}  // namespace tutti::study::tune
