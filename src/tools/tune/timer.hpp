#pragma once

#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "tools/tune/contest.hpp"
#include "tools/tune/history.hpp"
#include "tools/tune/load.hpp"

namespace tutti::tools::tune {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// A call with more messages is worth some work to avoid simulating it.
inline constexpr double costly_messages = 15'000;

// Times the algorithms of one collective on one cluster, and skips those that it can tell to be too
// slow. Every time that it gives was simulated. The algorithm "" is the default.
class Timer {
 public:
  // A time is the mean of `calls` in a row. Throws InputError.
  Timer(const scenario::Options& options, const Contest& contest, int calls);

  // Nothing if it takes longer than `limit`, or cannot take the call.
  std::optional<double> seconds(const std::string& algorithm, coll::Count bytes,
                                double limit = unlimited);

  // Roughly; 0 if it cannot take the call.
  double messages(const std::string& algorithm, coll::Count bytes);

  // The name of what the default chooses.
  std::string default_at(coll::Count bytes) { return plan_of("", bytes)->choice->name; }

 private:
  // Null if it cannot take the call.
  const coll::Plan* plan_of(const std::string& algorithm, coll::Count bytes);
  Record& record_of(const coll::Plan& plan, coll::Count bytes);
  void simulate(const coll::Plan& plan, coll::Count bytes, double limit, Record& record);

  int calls_;  // in a row
  coll::Chooser chooser_;
  std::deque<drivers::CollectiveTimer> timers_;  // one for each seed, if seeds matter

  // By what runs, so that two names for the same messages share one.
  std::map<std::string, History> histories_;
};

}  // namespace tutti::tools::tune
