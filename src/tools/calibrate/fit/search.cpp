#include "tools/calibrate/fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tutti::calibrate {
namespace {

// For a guess under which a case has no time.
constexpr double hopeless_residual = 10;

// A smaller gain in the cost is not worth another simulation.
constexpr double least_gain = 0.3;

bool is_costly(const Case& measured) {
  return measured.work > most_cheap_work;
}

std::uint64_t work_of(const std::vector<Case>& cases) {
  std::uint64_t work = 0;
  for (const Case& measured : cases)
    work += measured.work;
  return work;
}

double residual_of(const Case& measured, const Prediction& prediction) {
  return prediction.seconds ? std::log(*prediction.seconds / measured.sample.seconds)
                            : hopeless_residual;
}

// The model errs alike for neighbouring sizes, so a long table says little more than a short one.
// And programs keep all their ranks busy, so that is what the fit must get right first.
// The quickest trips count in full, since nothing else shows the latency without the jitter.
std::vector<Equation> weighted_equations(const std::vector<Case>& cases, std::size_t knobs) {
  constexpr double independent_sizes = 12;
  const auto is_crowd = [](const Case& one) {
    return !is_of_one_pair(one.experiment().pattern) && one.experiment().job.ranks > 2;
  };
  const double weight_of_pair = std::ranges::any_of(cases, is_crowd) ? 0.25 : 1;
  std::map<const Series*, int> sizes;
  for (const Case& measured : cases)
    ++sizes[measured.series];
  std::vector<Equation> equations;
  double total = 0;
  for (const Case& measured : cases) {
    const Pattern pattern = measured.experiment().pattern;
    const double weight =
        std::min(1.0, independent_sizes / sizes[measured.series]) *
        (is_of_one_pair(pattern) && pattern != Pattern::quickest ? weight_of_pair : 1);
    equations.push_back({.weight = weight, .slopes = std::vector<double>(knobs)});
    total += weight;
  }
  // Where there are few measurements, each must count for more, or the priors would prevail.
  constexpr double least_total = 16;
  for (Equation& equation : equations)
    equation.weight *= std::max(1.0, least_total / total);
  return equations;
}

}  // namespace

Search::Search(Rehearsal& rehearsal, const std::vector<Knob>& knobs, std::vector<Case> cases,
               Guess start)
    : rehearsal_(rehearsal),
      knobs_(knobs),
      cases_(std::move(cases)),
      equations_(weighted_equations(cases_, knobs.size())),
      is_known_(knobs.size()),
      is_frugal_(work_of(cases_) > most_work_of_cheap_pass),
      best_(evaluate({std::move(start)}).front()) {
  estimate_noise();
}

void Search::run(int rounds) {
  descend(Slopes::all);
  for (int round = 0; round < rounds && jump(); ++round) {
  }
}

std::vector<Search::Point> Search::evaluate(std::vector<Guess> guesses) {
  std::vector<Rehearsal::Request> requests;
  requests.reserve(guesses.size());
  for (const Guess& guess : guesses)
    requests.push_back({changes_of(knobs_, guess), cases_});
  const auto predictions = rehearsal_.predict(requests, most_work_of_case);
  std::vector<Point> points;
  for (std::size_t at = 0; at < guesses.size(); ++at) {
    Point& point = points.emplace_back(Point{std::move(guesses[at])});
    for (std::size_t row = 0; row < cases_.size(); ++row)
      point.residuals.push_back(residual_of(cases_[row], predictions[at][row]));
  }
  return points;
}

bool Search::has_slope(std::size_t knob) const {
  return !knobs_[knob].has_steps && best_.guess.values[knob] > 0;
}

LinearProblem Search::linearised(const Point& point) const {
  // Of an effect that the skeleton lacks, no size is more likely than another.
  constexpr double no_opinion = 3;
  LinearProblem problem{.equations = equations_, .noise = noise_};
  for (std::size_t row = 0; row < cases_.size(); ++row)
    problem.equations[row].residual = point.residuals[row];
  for (std::size_t at = 0; at < knobs_.size(); ++at) {
    const Knob& knob = knobs_[at];
    const double value = point.guess.values[at] > 0 ? std::log(point.guess.values[at]) : 0;
    const bool is_free = !knob.has_steps && point.guess.values[at] > 0;
    problem.unknowns.push_back({.value = value,
                                .expected = knob.usual > 0 ? std::log(knob.usual) : value,
                                .deviation = knob.usual > 0 ? std::log(knob.spread) : no_opinion,
                                .least = is_free ? std::log(knob.least) : value,
                                .most = is_free ? std::log(knob.most) : value});
  }
  return problem;
}

// An effect that the skeleton lacks is switched on only if the measurements clearly show it.
double Search::cost_of_jumps(const Guess& guess) const {
  constexpr double cost_of_new_effect = 3;
  double sum = 0;
  for (std::size_t at = 0; at < knobs_.size(); ++at)
    sum += knobs_[at].usual == 0 && guess.values[at] > 0 ? cost_of_new_effect : 0;
  return sum;
}

double Search::cost_of(const Point& point) const {
  return linearised(point).cost() + cost_of_jumps(point.guess);
}

double Search::cost(double noise) const {
  LinearProblem problem = linearised();
  problem.noise = noise;
  return problem.cost() + cost_of_jumps(best_.guess);
}

// It starts large, and as it shrinks the fit lets go of the cases that the model cannot explain.
// It has a ceiling, or measurements far from the skeleton would pass for noise.
void Search::estimate_noise() {
  constexpr double least_noise = 0.03;
  constexpr double most_noise = 0.35;
  noise_ = std::clamp(1.1 * linearised().likeliest_noise(), least_noise, most_noise);
}

// The differences are wide and change sides, since times have kinks and contention is chaotic.
void Search::find_slopes(Slopes which) {
  constexpr double width = 0.15;
  constexpr double least_slope = 0.005;
  struct Difference {
    std::size_t knob;
    double width;
    std::vector<std::size_t> rows;
  };
  std::vector<Difference> differences;
  std::vector<Rehearsal::Request> requests;
  direction_ = -direction_;
  for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
    if (!has_slope(knob)) {
      for (Equation& equation : equations_)
        equation.slopes[knob] = 0;
      is_known_[knob] = false;
      continue;
    }
    const Slopes wanted = is_known_[knob] ? which : Slopes::all;
    is_known_[knob] = true;
    Guess guess = best_.guess;
    double& value = guess.values[knob];
    const double moved = value * std::exp(direction_ * width);
    const bool has_room = moved >= knobs_[knob].least && moved <= knobs_[knob].most;
    Difference& difference =
        differences.emplace_back(Difference{knob, (has_room ? 1 : -1) * direction_ * width});
    value *= std::exp(difference.width);
    Rehearsal::Request& request =
        requests.emplace_back(Rehearsal::Request{changes_of(knobs_, guess)});
    for (std::size_t row = 0; row < cases_.size(); ++row) {
      if (wanted != Slopes::all && std::abs(equations_[row].slopes[knob]) < least_slope) continue;
      if (wanted == Slopes::live_and_cheap && is_costly(cases_[row])) continue;
      difference.rows.push_back(row);
      request.cases.push_back(cases_[row]);
    }
  }

  const auto predictions = rehearsal_.predict(requests, most_work_of_case);
  for (std::size_t at = 0; at < differences.size(); ++at) {
    const Difference& difference = differences[at];
    for (std::size_t index = 0; index < difference.rows.size(); ++index) {
      const std::size_t row = difference.rows[index];
      const double change = residual_of(cases_[row], predictions[at][index]) - best_.residuals[row];
      // No time changes faster than what it is made of, except by chance.
      equations_[row].slopes[difference.knob] = std::clamp(change / difference.width, -1.5, 1.5);
    }
  }
}

// Broyden's update: a step shows how far the slopes were off along it. The correction goes to the
// knobs that the case is known to depend on.
void Search::correct_costly_slopes(const Point& next) {
  for (std::size_t row = 0; row < cases_.size(); ++row) {
    if (!is_costly(cases_[row])) continue;
    std::vector<double>& slopes = equations_[row].slopes;
    std::vector<double> moves(knobs_.size());
    double miss = next.residuals[row] - best_.residuals[row];
    double norm = 0.01;  // a short step shows nothing but noise
    for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
      if (has_slope(knob))
        moves[knob] = std::log(next.guess.values[knob] / best_.guess.values[knob]);
      miss -= slopes[knob] * moves[knob];
      norm += std::abs(slopes[knob]) * moves[knob] * moves[knob];
    }
    for (std::size_t knob = 0; knob < knobs_.size(); ++knob)
      slopes[knob] += miss * std::abs(slopes[knob]) * moves[knob] / norm;
  }
}

// One step of Levenberg and Marquardt's method. Gives what it has gained.
double Search::step() {
  constexpr int most_tries = 4;
  constexpr double longest_move = 2;
  const double cost = cost_of(best_);
  for (int tries = 0; tries < most_tries; ++tries, damping_ *= 6) {
    LinearProblem problem = linearised();
    const double linear_cost = problem.cost();
    problem.solve(damping_);
    if (problem.cost() > linear_cost - least_gain / 4) break;
    Guess guess = best_.guess;
    for (std::size_t at = 0; at < knobs_.size(); ++at) {
      if (!has_slope(at)) continue;
      const double move = problem.unknowns[at].value - std::log(guess.values[at]);
      if (std::abs(move) < 1e-3) continue;
      guess.values[at] =
          std::clamp(guess.values[at] * std::exp(std::clamp(move, -longest_move, longest_move)),
                     knobs_[at].least, knobs_[at].most);
      if (std::abs(guess.values[at] - knobs_[at].usual) < 0.004 * knobs_[at].usual)
        guess.values[at] = knobs_[at].usual;
    }
    Point next = std::move(evaluate({std::move(guess)}).front());
    correct_costly_slopes(next);
    if (const double gain = cost - cost_of(next); gain > 0) {
      best_ = std::move(next);
      damping_ /= 4;
      return gain;
    }
  }
  damping_ = 1;
  return 0;
}

void Search::descend(Slopes first) {
  const int most_steps = is_frugal_ ? 6 : 20;
  constexpr int steps_between_looks = 3;
  damping_ = 1;
  for (int steps = 0, failures = 0; steps < most_steps && failures < 2; ++steps) {
    const Slopes at_times =
        is_frugal_ || steps > 2 * steps_between_looks ? Slopes::live : Slopes::all;
    find_slopes(steps == 0                         ? first
                : steps % steps_between_looks == 0 ? at_times
                                                   : Slopes::live_and_cheap);
    const double gain = step();
    if (gain > 0 && gain < least_gain) break;
    failures = gain > 0 ? 0 : failures + 1;
    estimate_noise();
  }
}

// Where no slope leads: a step's neighbours, any size of an effect that the skeleton lacks, and far
// values of a figure that is a mere guess, or that hides behind another bottleneck.
std::vector<Guess> Search::jumps_of(std::size_t knob) const {
  constexpr double loose_spread = 3;
  const Knob& what = knobs_[knob];
  const double now = best_.guess.values[knob];
  std::vector<Guess> guesses;
  const auto add = [&](double value) {
    if (value == now) return;
    guesses.push_back(best_.guess);
    guesses.back().values[knob] = value;
  };
  const auto is_flat = [knob](const Equation& one) { return std::abs(one.slopes[knob]) < 0.05; };
  if (what.has_steps) {
    const int reach = is_frugal_ ? 1 : 2;
    for (int power = std::ceil(std::log2(what.least)); std::exp2(power) <= what.most; ++power) {
      if (std::abs(power - std::log2(now)) <= reach) add(std::exp2(power));
    }
  } else if (now == 0 && !is_frugal_) {
    for (int power = 0; what.least * std::pow(6, power) <= what.most; ++power)
      add(what.least * std::pow(6, power));
  } else if (!is_frugal_ && (what.usual == 0 || what.spread >= loose_spread)) {
    for (const double factor : {1 / 15.0, 1 / 6.0, 1 / 2.5, 2.5, 6.0})
      add(std::clamp(now * factor, what.least, what.most));
  } else if (!is_frugal_ && std::ranges::all_of(equations_, is_flat)) {
    for (const double factor : {1 / 3.0, 3.0})
      add(std::clamp(now * factor, what.least, what.most));
  }
  return guesses;
}

// A jump often gains only once the other knobs have followed it. The slopes tell what that would
// bring, and the jumps that promise most are tried in earnest.
bool Search::jump() {
  struct Promise {
    std::size_t knob;
    double value;
    double cost;
  };
  const auto promised_cost = [&](const Point& point) {
    LinearProblem problem = linearised(point);
    problem.solve(2);
    return problem.cost() + cost_of_jumps(point.guess);
  };
  const double bar = promised_cost(best_) - 2 * least_gain;
  std::vector<Promise> promises;
  for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
    Promise best{knob, 0, bar};
    for (const Point& point : evaluate(jumps_of(knob))) {
      if (const double cost = promised_cost(point); cost < best.cost)
        best = {knob, point.guess.values[knob], cost};
    }
    if (best.cost < bar) promises.push_back(best);
  }
  std::ranges::sort(promises, {}, &Promise::cost);

  constexpr std::size_t most_trials = 3;
  promises.resize(std::min(promises.size(), most_trials));
  bool has_gained = false;
  for (const auto& [knob, value, cost] : promises) {
    Search trial = *this;
    trial.best_.guess.values[knob] = value;
    trial.is_known_[knob] = false;
    trial.best_ = std::move(evaluate({trial.best_.guess}).front());
    if (has_gained && promised_cost(trial.best_) > promised_cost(best_)) continue;
    trial.descend(Slopes::live_and_cheap);
    const double noise = std::sqrt(noise_ * trial.noise_);
    if (trial.cost(noise) >= this->cost(noise) - least_gain) continue;
    best_ = std::move(trial.best_);
    equations_ = std::move(trial.equations_);
    is_known_ = std::move(trial.is_known_);
    noise_ = trial.noise_;
    has_gained = true;
  }
  return has_gained;
}

}  // namespace tutti::calibrate
