#pragma once

#include <cstdint>

#include "drivers/program/estimate/latest.hpp"

namespace tutti::drivers {

// What the stopwatch has shown for one burst, and what is known to have disturbed it.
struct Reading {
  float seconds = 0;

  // How busy a neighbour on the same physical core was, from 0 to 1.
  float crowding_before = 0;
  float crowding_after = 0;
  float worst_crowding = 0;  // lately

  bool is_cold = false;      // other ranks have had the caches
  float warming = 0;         // the seconds that it takes to fetch the rank's data
  bool has_company = false;  // other workers have run meanwhile
  bool is_isolated = false;  // they have been stopped for it
  bool was_preempted = false;
  bool was_watched = false;
  int huge_faults = 0;  // of pages
  bool is_of_root = false;

  // The seconds that have been taken off for a watch, and for a switch between processes.
  float watching = 0;
  float switching = 0;
};

// The bursts of all ranks between two call sites. It takes out of each reading what this machine
// has added: see docs/computation.md. Zeroed memory is an empty one.
class BurstTimes {
 public:
  // One rank's last bursts.
  struct Own : Latest<float, 4> {
    float in_company = 0;  // the last such reading
  };

  // How much longer a busy neighbour makes bursts, as a fraction.
  using Sensitivities = Latest<float, 15>;

  // A burst that is shorter is taken as it is.
  static constexpr float shortest_estimated = 1e-6F;

  void add_short(float seconds, float switching) {
    typical_.add(seconds);
    earn(seconds, switching);
  }

  // What the bursts between all call sites have in common.
  struct Common {
    Sensitivities sensitivities;  // stand in for what is not yet known of some bursts
    float stall_credit = 0;       // the seconds that may yet be blamed on stalls
  };

  // Gives the seconds on an undisturbed core. `own` may be null.
  float estimate(const Reading& reading, Own* own, Common& common);

  // Whether a rank's own bursts are worth keeping.
  bool are_long() const { return last_estimate_ >= shortest_estimated; }

 private:
  // Interrupts take no more of the time than this, except after a switch between processes.
  static constexpr float interrupted_share = 0.05F;
  static constexpr float most_credit = 1e-3F;

  void earn(float seconds, float switching) {
    credit_ = std::min(credit_ + interrupted_share * seconds + switching, most_credit);
  }
  float warmed(const Reading& reading, float seconds) const;
  void learn_sensitivity(const Reading& reading, Sensitivities& of_program);
  void learn_warmth(const Reading& reading, float seconds);
  float without_company(const Reading& reading, float seconds, Own* own);
  float choose(const Reading& reading, float value, float doubt, const Own* own);
  float without_stall(const Reading& reading, float value, const Own* own, float& credit);

  Latest<float, 31> typical_;
  Latest<float, 8> outliers_;
  std::uint32_t left_out_ = 0;  // crowded readings in a row that are not among those
  float last_estimate_ = 0;
  float credit_ = 0;  // seconds that may yet be blamed on interrupts, beyond a first allowance

  float faulting_ = 0;  // the share of the latest bursts that had such faults

  Sensitivities sensitivities_;
  float sensitivity_ = 0;

  // A reading that was calm, or crowded, at both ends.
  struct Clear {
    float seconds = 0;
    float crowding = 0;
  };
  Latest<Clear, 3> before_change_;
  Latest<Clear, 3> since_change_;
  std::uint32_t pairs_made_ = 0;

  Latest<float, 9> warm_over_cold_;
  float warm_share_ = 0;  // the median of those, or 0
  float last_seconds_ = 0;
  bool was_cold_ = false;

  Latest<float, 9> isolated_over_company_;
  float company_share_ = 0;  // of a reading, that is due to the other workers
};

}  // namespace tutti::drivers
