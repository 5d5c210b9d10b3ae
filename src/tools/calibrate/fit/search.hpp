#pragma once

#include "tools/calibrate/fit/knobs.hpp"
#include "tools/calibrate/fit/least_squares.hpp"
#include "tools/calibrate/rehearsal.hpp"

namespace tutti::calibrate {

// A case of more messages is costly, and is simulated as seldom as can be.
inline constexpr std::uint64_t most_cheap_work = 1500;

// The messages of one pass over the cases of a wide search, and over those of the last steps.
inline constexpr std::uint64_t most_work_of_cheap_pass = 12000;
inline constexpr std::uint64_t most_work_of_pass = 250000;

// No case is simulated for longer, whatever algorithm a guess chooses.
inline constexpr std::uint64_t most_work_of_case = 1500000;

// Looks for the guess that explains some cases best. It works on the logarithms of the knobs, and
// a residual is the logarithm of the predicted time over the measured one.
class Search {
 public:
  // The rehearsal and the knobs must outlive it. All steps throw InputError.
  Search(Rehearsal& rehearsal, const std::vector<Knob>& knobs, std::vector<Case> cases,
         Guess start);

  // Takes turns to descend and to jump, until neither gains or the rounds are over.
  void run(int rounds);

  const Guess& guess() const { return best_.guess; }
  const std::vector<Case>& cases() const { return cases_; }
  double noise() const { return noise_; }
  double cost(double noise) const;

  // The problem around the guess. It has an unknown for each knob, and an equation for each case.
  LinearProblem linearised() const { return linearised(best_); }

 private:
  struct Point {
    Guess guess;
    std::vector<double> residuals;  // by case
  };

  // Which slopes to find again. Most are zero, and stay so.
  enum class Slopes : std::uint8_t { all, live, live_and_cheap };

  std::vector<Point> evaluate(std::vector<Guess> guesses);
  LinearProblem linearised(const Point& point) const;
  double cost_of_jumps(const Guess& guess) const;
  double cost_of(const Point& point) const;
  bool has_slope(std::size_t knob) const;

  void estimate_noise();
  void find_slopes(Slopes which);
  void correct_costly_slopes(const Point& next);
  double step();
  void descend(Slopes first);
  std::vector<Guess> jumps_of(std::size_t knob) const;
  bool jump();

  Rehearsal& rehearsal_;
  const std::vector<Knob>& knobs_;
  std::vector<Case> cases_;
  std::vector<Equation> equations_;  // by case; their residuals are not kept here
  std::vector<bool> is_known_;       // by knob: whether its slopes were found near its value
  bool is_frugal_;                   // the cases together are too costly for a wide search
  Point best_;
  double noise_ = 1;
  double damping_ = 1;
  double direction_ = 1;  // of the next differences
};

}  // namespace tutti::calibrate
