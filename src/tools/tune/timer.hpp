#pragma once

#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "tools/tune/contest.hpp"
#include "tools/tune/history.hpp"
#include "tools/workload.hpp"

namespace tutti::tools::tune {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// A call with more messages is worth some work to avoid simulating it.
inline constexpr double costly_messages = 15'000;

// A candidate is left out if it needs more bytes to simulate. It would have millions of messages
// under way at once, which real libraries avoid too.
inline constexpr double most_memory = 768 << 20;

// An exchange with more rounds is timed from a sample of them.
inline constexpr int fewest_thinned = 2000;

// Its selector is the default of the terms. Throws InputError.
coll::Chooser chooser_for(const Terms& terms, const scenario::Scenario& cluster);

// Times the algorithms of one collective on one cluster, and skips those that it can tell to be too
// slow. Every time that it gives was simulated, in full or from a sample. The algorithm "" is the
// default.
class Timer {
 public:
  // A time is the mean of `calls` in a row. Throws InputError.
  Timer(const scenario::Options& options, const Contest& contest, int calls);

  // Nothing if it takes longer than `limit`, or cannot take the call.
  std::optional<double> seconds(const std::string& algorithm, coll::Count bytes,
                                double limit = unlimited);

  // It takes at least about this long, which is quicker to find out than its time. The search ends
  // at `limit`.
  double least_seconds(const std::string& algorithm, coll::Count bytes, double limit);

  // Only then is a run of one of them much less work.
  bool has_many_hosts() const { return hosts_ >= 4; }

  // Nothing if it cannot take the call.
  Workload workload(const std::string& algorithm, coll::Count bytes);

  // The name of what the default chooses.
  std::string default_at(coll::Count bytes) { return plan_of("", bytes)->choice->name; }

 private:
  Timer(std::vector<scenario::Scenario> clusters, const Contest& contest, int calls);

  // Null if it cannot take the call.
  const coll::Plan* plan_of(const std::string& algorithm, coll::Count bytes);
  Record& record_of(const coll::Plan& plan, coll::Count bytes);
  void try_one_host(const coll::Plan& plan, coll::Count bytes, double limit, Record& record);
  engine::Result run(const drivers::CollectiveTimer& timer, const coll::Plan& plan,
                     coll::Count bytes, sim::Time limit, const Workload& workload) const;
  void simulate(const coll::Plan& plan, coll::Count bytes, double limit, Record& record);

  int calls_;  // in a row
  std::size_t hosts_ = 0;
  coll::Chooser chooser_;
  std::deque<drivers::CollectiveTimer> timers_;  // one for each seed, if seeds matter

  // By what runs, so that two names for the same messages share one.
  std::map<std::string, History> histories_;
};

}  // namespace tutti::tools::tune
