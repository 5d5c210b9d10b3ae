#pragma once

#include <string>
#include <vector>

#include "tools/tune/family.hpp"
#include "tools/tune/judge.hpp"

namespace tutti::tools::tune {

struct Contender {
  std::string algorithm;
  Score score;
};

// Finds each algorithm's best parameters, for one size after another. It turns one knob at a time,
// from where it stood for the size before.
class Search {
 public:
  // `most_messages` is of a whole call.
  Search(Judge& judge, std::vector<Family> families, double most_messages)
      : judge_(judge), families_(std::move(families)), most_messages_(most_messages) {}

  // Those that were not pruned, fastest first.
  std::vector<Contender> run(Sample sample);

 private:
  void climb(Family& family);
  bool turn(Family& family, Knob& knob, int direction);
  bool improves(const Family& family);

  Judge& judge_;
  std::vector<Family> families_;
  double most_messages_;

  Sample sample_;
  double leading_mean_ = 1;  // of all families, and the default

  // Of the family whose turn it is. The mean may be only a bound, of a setting that cannot win.
  std::optional<Contender> best_;
  double best_mean_ = unlimited;
};

}  // namespace tutti::tools::tune
