#include "tools/tune/timer.hpp"

#include <algorithm>

#include "frontends/loader/load.hpp"
#include "tools/collective_time.hpp"

namespace tutti::tools::tune {
namespace {

// It is far within the margin by which a winner must win.
constexpr double tolerance_of_loops = 0.02;

// The whole time of a run that was cut off with a fraction of its messages sent. Its start says
// too little of its pace.
std::optional<double> projection(double limit, double fraction) {
  constexpr double telling = 0.25;
  constexpr double at_most = 0.95;
  if (fraction < telling) return std::nullopt;
  return limit / std::min(fraction, at_most);
}

}  // namespace

coll::Chooser chooser_for(const Terms& terms, const scenario::Scenario& cluster) {
  return coll::Chooser(
      terms.selector, {}, terms.plugins, "auto",
      {true, cluster.options.nccl_variables, cluster.model.gpu.ll128_between_nodes});
}

Timer::Timer(const scenario::Options& options, const Contest& contest, int calls)
    : Timer(with_seeds(loader::load(options)), contest, calls) {}

Timer::Timer(std::vector<scenario::Scenario> clusters, const Contest& contest, int calls)
    : calls_(calls), chooser_(chooser_for(contest.terms, clusters.front())) {
  for (scenario::Scenario& seeded : clusters)
    timers_.emplace_back(std::move(seeded), chooser_, contest.collective);
  hosts_ = timers_.front().scenario().node_count();
}

std::optional<double> Timer::seconds(const std::string& algorithm, coll::Count bytes,
                                     double limit) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  if (plan == nullptr) return std::nullopt;
  Record& record = record_of(*plan, bytes);
  if (record.workload.bytes > most_memory && !algorithm.empty() && !record.seconds)
    return std::nullopt;
  if (!record.seconds && record.least_seconds < limit && limit != unlimited)
    try_one_host(*plan, bytes, limit, record);
  if (!record.seconds && record.least_seconds < limit) simulate(*plan, bytes, limit, record);
  return record.seconds && *record.seconds <= limit ? record.seconds : std::nullopt;
}

double Timer::least_seconds(const std::string& algorithm, coll::Count bytes, double limit) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  if (plan == nullptr) return unlimited;
  Record& record = record_of(*plan, bytes);
  if (!record.seconds && record.least_seconds < limit) try_one_host(*plan, bytes, limit, record);
  return record.seconds.value_or(record.least_seconds);
}

Workload Timer::workload(const std::string& algorithm, coll::Count bytes) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  return plan ? record_of(*plan, bytes).workload : Workload();
}

const coll::Plan* Timer::plan_of(const std::string& algorithm, coll::Count bytes) {
  const coll::Plan& plan = timers_.front().plan(algorithm, bytes);
  return plan.fell_back && !algorithm.empty() ? nullptr : &plan;
}

Record& Timer::record_of(const coll::Plan& plan, coll::Count bytes) {
  // An alias posts the same messages in another order.
  const char* const kind = plan.choice->alias ? "alias " : "";
  History& history = histories_[kind + plan.algorithm + "," + plan.parameters];
  const auto [place, is_new] = history.try_emplace(bytes);
  Record& record = place->second;
  if (!is_new) return record;

  record.workload = estimate_workload(timers_.front(), plan, bytes);
  // The bounds below are those of hosts.
  if (record.workload.messages < costly_messages || timers_.front().scenario().options.gpus)
    return record;
  // Calls in a row overlap, but all of them take as long as one at least.
  record.least_seconds = tools::least_seconds(timers_.front(), plan, bytes) / calls_;
  infer_from_smaller(history, bytes);
  return record;
}

void Timer::try_one_host(const coll::Plan& plan, coll::Count bytes, double limit, Record& record) {
  constexpr double fewest_messages = 1000;
  const drivers::CollectiveTimer& timer = timers_.front();
  if (timer.scenario().options.gpus || !has_many_hosts() ||
      record.workload.messages < fewest_messages || std::exchange(record.has_tried_one_host, true))
    return;

  // A little longer, so that the next limits need no second try.
  constexpr double beyond = 1.05;
  const engine::Result result = timer.time(
      plan, bytes, {.time = sim::from_seconds(limit * calls_ * beyond)},
      {.calls = calls_, .tolerance_of_loops = tolerance_of_loops, .keeps_one_host = true});
  record.least_seconds = std::max(record.least_seconds, sim::to_seconds(result.time) / calls_);
}

// A sample misses the drift of a long exchange, and so may be too quick. That can only keep the
// default in place, but a candidate that it favours must be run in full.
engine::Result Timer::run(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                          coll::Count bytes, sim::Time limit, const Workload& workload) const {
  const drivers::Trimming whole{.calls = calls_, .tolerance_of_loops = tolerance_of_loops};
  if (calls_ == 1 && !timer.scenario().options.gpus && workload.rounds >= fewest_thinned &&
      timer.scenario().options.tolerance > 0) {
    const engine::Result sample =
        timer.time(plan, bytes, {.time = limit}, {.thinned_messages = workload.rounds});
    const bool is_trusted = !workload.may_drift || &plan == &timers_.front().plan("", bytes);
    if (sample.stop == engine::Stop::time_limit ||
        (sample.stop == engine::Stop::done && is_trusted))
      return sample;
  }
  return timer.time(plan, bytes, {.time = limit}, whole);
}

void Timer::simulate(const coll::Plan& plan, coll::Count bytes, double limit, Record& record) {
  const auto calls = static_cast<double>(timers_.size() * calls_);
  double total = 0;
  for (const drivers::CollectiveTimer& timer : timers_) {
    const sim::Time left = sim::from_seconds(std::max(limit * calls - total, 0.0));
    const engine::Result result = run(timer, plan, bytes, left, record.workload);
    if (result.stop != engine::Stop::done) {
      record.least_seconds = limit;
      const auto sent = static_cast<double>(result.traffic.messages);
      record.projected = projection(limit, sent / (record.workload.messages * calls_));
      return;
    }
    total += sim::to_seconds(result.time);
  }
  record.seconds = total / calls;
}

}  // namespace tutti::tools::tune
