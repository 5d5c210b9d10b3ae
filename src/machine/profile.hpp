#pragma once

#include <string_view>
#include <vector>

namespace tutti::machine {

// A figure that changes in steps as time passes. Dates are in seconds.
class Profile {
 public:
  struct Step {
    double date;
    double value;
  };

  struct Stretch {
    double value;
    double until;  // after the date that was asked for; infinite if nothing changes again
  };

  // Lines of "DATE VALUE", and at most one of "PERIODICITY P" or "LOOPAFTER D"; a `period` above 0
  // stands for the first of these. `initial` holds until the first date. Throws InputError.
  Profile(std::string_view text, double initial, double period = 0);

  // One that never changes.
  explicit Profile(double value) : steps_{{0, value}}, initial_(value), period_(0) {}

  double initial() const { return initial_; }
  Stretch at(double date) const;

  // The least and greatest of its values.
  double lowest() const;
  double highest() const;

 private:
  void read_line(std::string_view line, double& pause);

  std::vector<Step> steps_;
  double initial_;
  double period_;  // 0 if it does not repeat
};

}  // namespace tutti::machine
