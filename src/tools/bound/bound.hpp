#pragma once

#include <optional>

#include "scenario/scenario.hpp"

namespace tutti::tools {

// A time in which no algorithm can make a call on all the ranks of a scenario, whatever it sends by
// way of whichever ranks. See docs/synthesis.md.
class LowerBound {
 public:
  LowerBound(const scenario::Scenario& scenario, coll::Collective collective, int root = 0);

  // For blocks of this size. Nothing if none is known.
  std::optional<sim::Time> at(coll::Count bytes) const;

 private:
  struct Node {
    machine::HostId host;
    double ranks;
    double inflow;  // bytes per second, from the network
  };

  double least_uncached(machine::HostId host, double bytes) const;
  double reducing_time(double bytes) const;
  double receiving_time(double bytes) const;

  const scenario::Scenario& scenario_;
  coll::Collective collective_;
  bool is_known_ = false;
  std::vector<Node> nodes_;
  double seconds_per_byte_ = 0;
  double head_start_ = 0;  // the seconds that links save by letting a burst through
  double latency_ = 0;
};

}  // namespace tutti::tools
