#pragma once

#include <vector>

#include "deploy/job.hpp"
#include "scenario/scenario.hpp"
#include "tools/measure/real_job.hpp"

namespace tutti::tools {

// Times collectives on the first ranks of a real job, as drivers::CollectiveTimer does in
// simulation. All steps are collective over the whole job.
class RealTimer {
 public:
  // Throws InputError.
  explicit RealTimer(const scenario::Scenario& scenario);
  RealTimer(const RealTimer&) = delete;
  RealTimer& operator=(const RealTimer&) = delete;
  ~RealTimer();

  // Only rank 0 gets the answer.
  Timing time(const RealTrial& trial);

 private:
  double clock_offset() const;
  std::optional<double> time_once(const RealTrial& trial, const pmpi::CollectiveCall& call);
  Timing repeat(const RealTrial& trial, const pmpi::CollectiveCall& call);

  deploy::Settings settings_;
  deploy::Rules rules_;
  deploy::Job job_;
  int ranks_;
  pmpi::Handle members_;  // null on the ranks that take no part
  pmpi::Handle mesh_;
  double notice_;  // in seconds: how long before a start it is announced
};

// Unlike the library's own wait, it leaves the core to the ranks that have work.
void doze_until_complete(pmpi::Handle request);

}  // namespace tutti::tools
