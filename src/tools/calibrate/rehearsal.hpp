#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "tools/calibrate/patterns.hpp"
#include "tools/calibrate/skeleton.hpp"

namespace tutti::calibrate {

// One measured time.
struct Case {
  const Series* series;
  Sample sample;
  std::uint64_t work = 0;  // of one simulation, in messages; 0 until it is known

  const Experiment& experiment() const { return series->experiment; }
};

std::vector<Case> cases_of(const Measurements& measurements);

// Repeats measurements in simulation, on all cores.
class Rehearsal {
 public:
  struct Request {
    Changes changes;
    std::vector<Case> cases;
  };

  // The skeleton must outlive it.
  explicit Rehearsal(const Skeleton& skeleton);

  // For each request, one for each case. Throws InputError.
  std::vector<std::vector<Prediction>> predict(std::span<const Request> requests,
                                               std::uint64_t most_messages);

 private:
  coll::Chooser& chooser(int worker, const scenario::Scenario& scenario);

  const Skeleton& skeleton_;
  std::vector<std::map<std::string, std::unique_ptr<coll::Chooser>>>
      choosers_;  // by worker and selector
};

}  // namespace tutti::calibrate
