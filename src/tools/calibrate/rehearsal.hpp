#pragma once

#include <map>
#include <memory>
#include <vector>

#include "coll/chooser.hpp"
#include "machine/machine.hpp"
#include "model/native.hpp"
#include "tools/calibrate/measurements.hpp"

namespace tutti::tools {

// Values for all that a calibration can change.
struct Guess {
  model::NativeModel model;
  double latency_factor = 1;

  // Links that the skeleton gives one bandwidth are of one kind, and get one factor.
  std::map<double, double> bandwidth_factors;

  void adjust(double& bandwidth, double& latency) const;
};

// Repeats experiments in simulation, on the hosts where they were measured.
class Rehearsal {
 public:
  // Throws InputError if the skeleton has too few hosts.
  Rehearsal(const machine::Machine& skeleton, const Measurements& measurements);

  Rehearsal only(std::initializer_list<Traffic> kinds) const;

  // The skeleton's figures, for each kind of link that the experiments cross.
  std::map<double, double> link_kinds() const;
  const std::vector<Experiment>& experiments() const { return experiments_; }
  bool measures_shared_memory() const;

  // For each experiment, the simulated time divided by the measured one.
  std::vector<double> ratios(const Guess& guess) const;

 private:
  const machine::Machine& skeleton_;
  std::vector<Experiment> experiments_;
  std::vector<machine::HostId> hosts_;  // by rank
  std::shared_ptr<coll::Chooser> chooser_{new coll::Chooser("auto", {}, {})};
};

}  // namespace tutti::tools
