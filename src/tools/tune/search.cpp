#include "tools/tune/search.hpp"

#include <algorithm>

namespace tutti::tools::tune {

std::vector<Contender> Search::run(Sample sample) {
  sample_ = sample;
  leading_mean_ = 1;
  // The cheap ones go first, to set the time that cuts the costly ones short.
  std::ranges::stable_sort(families_, {}, [&](const Family& family) {
    return std::pair(judge_.messages(family.text(), sample),
                     judge_.may_drift(family.text(), sample));
  });

  std::vector<Contender> contenders;
  for (Family& family : families_) {
    climb(family);
    if (best_) contenders.push_back(*best_);
  }
  std::ranges::stable_sort(contenders, {}, [](const Contender& one) { return one.score.mean; });
  return contenders;
}

void Search::climb(Family& family) {
  best_.reset();
  best_mean_ = unlimited;
  improves(family);
  for (Knob& knob : family.knobs) {
    if (!turn(family, knob, -1)) turn(family, knob, +1);
  }
}

// Goes on past one cheap setback, since time is not smooth in a segment's size or a radix.
bool Search::turn(Family& family, Knob& knob, int direction) {
  const std::size_t start = knob.at;
  std::size_t best = start;
  int setbacks = 0;
  for (knob.at += direction; knob.at < knob.settings.size(); knob.at += direction) {
    if (!family.suits(sample_.back())) continue;
    if (improves(family)) {
      best = knob.at;
      setbacks = 0;
    } else if (++setbacks == 2 || judge_.is_costly(family.text(), sample_)) {
      break;
    }
  }
  knob.at = best;
  return best != start;
}

// A setting must gain a little on the family's best. One that is costly to simulate must beat all
// others by the margin, within which the model cannot tell them apart anyway.
bool Search::improves(const Family& family) {
  constexpr double least_step = 0.99;
  const std::string algorithm = family.text();
  if (!family.suits(sample_.back()) || judge_.messages(algorithm, sample_) > most_messages_)
    return false;

  double limit = best_mean_ * least_step;
  if (judge_.is_costly(algorithm, sample_)) limit = std::min(limit, leading_mean_ * judge_.bar());

  // One that is sure to lose is not simulated in full. Its bound still shows the way to better
  // ones.
  if (judge_.has_many_hosts()) {
    const double least = judge_.least_mean(algorithm, sample_, limit);
    if (least >= limit) return false;
    if (least > std::min(leading_mean_ * (1 + judge_.margin() / 2), judge_.bar())) {
      best_mean_ = least;
      return true;
    }
  }
  const std::optional<Score> score = judge_.score(algorithm, sample_, limit);
  if (!score) return false;
  best_ = {algorithm, *score};
  best_mean_ = score->mean;
  if (judge_.is_steady(*score)) leading_mean_ = std::min(leading_mean_, score->mean);
  return true;
}

}  // namespace tutti::tools::tune
