#include "tools/calibrate/fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include "frontends/loader/native_settings.hpp"

namespace tutti::tools {
namespace {

using model::NativeModel;

constexpr double least_latency_factor = 1e-3;

// One direction in which a guess can move.
struct Knob {
  std::function<double&(Guess&)> value;
  double least;
  double most;
  bool may_vanish = false;
};

Knob model_knob(double NativeModel::*member, double least, double most, bool may_vanish = false) {
  return {[member](Guess& guess) -> double& { return guess.model.*member; }, least, most,
          may_vanish};
}

bool has_traffic(const Measurements& measurements, Traffic traffic) {
  return std::ranges::count(measurements.experiments, traffic, &Experiment::traffic) > 0;
}

std::vector<Knob> bandwidth_knobs(const Guess& start, const Rehearsal& rehearsal) {
  std::vector<Knob> knobs;
  for (const auto& kind : start.bandwidth_factors) {
    const double nominal = kind.first;
    knobs.push_back(
        {[nominal](Guess& guess) -> double& { return guess.bandwidth_factors[nominal]; }, 1e-5,
         1e3});
  }
  if (rehearsal.measures_shared_memory()) {
    knobs.push_back(model_knob(&NativeModel::copy_bandwidth, 1e7, 1e12));
    knobs.push_back(model_knob(&NativeModel::node_bandwidth, 1e7, 1e13));
  }
  return knobs;
}

// What shows between two ranks.
std::vector<Knob> pair_knobs(const Guess& start, const Rehearsal& rehearsal) {
  std::vector<Knob> knobs = bandwidth_knobs(start, rehearsal);
  if (!start.bandwidth_factors.empty())
    knobs.push_back(
        {[](Guess& guess) -> double& { return guess.latency_factor; }, least_latency_factor, 1e4});
  if (rehearsal.measures_shared_memory())
    knobs.push_back(model_knob(&NativeModel::memory_latency, 1e-9, 1e-3));
  knobs.push_back(model_knob(&NativeModel::send_overhead, 1e-9, 1e-2));
  knobs.push_back(model_knob(&NativeModel::receive_overhead, 1e-9, 1e-2));
  return knobs;
}

// What shows when all ranks are busy.
std::vector<Knob> crowd_knobs(const Guess& start, const Rehearsal& rehearsal,
                              const Measurements& measurements) {
  std::vector<Knob> knobs = bandwidth_knobs(start, rehearsal);
  knobs.push_back(model_knob(&NativeModel::jitter, 1e-8, 1e-2, true));
  knobs.push_back(model_knob(&NativeModel::reverse_load, 1e-3, 0.05, true));
  if (std::ranges::count(measurements.figures, "queue", &machine::Setting::key) == 0)
    knobs.push_back(model_knob(&NativeModel::queue, 1024, 1 << 24, true));
  return knobs;
}

// Programs keep all their ranks busy, so that is what the fit must get right first.
double weight_of(const Experiment& experiment) {
  return is_among_all(experiment.traffic) ? 1 : 0.2;
}

// Goes along one knob after another, by factors that shrink. Errors count by their size, not their
// square, so that a few disturbed measurements do not pull the rest away.
class Search {
 public:
  Search(const Rehearsal& rehearsal, const Guess& start)
      : rehearsal_(rehearsal), best_(start), least_error_(error_of(start)) {}

  const Guess& best() const { return best_; }
  double error() const { return least_error_; }

  // A small value has no effect, and so no slope to follow. This looks everywhere.
  void scan(const Knob& knob) {
    constexpr double step = 4;
    for (int steps = 0; knob.least * std::pow(step, steps) <= knob.most; ++steps)
      try_value(knob, knob.least * std::pow(step, steps));
    if (knob.may_vanish) try_value(knob, 0);
  }

  bool descend(const Knob& knob, double factor) {
    bool moved = false;
    for (const double direction : {factor, 1 / factor}) {
      while (try_value(knob, knob.value(best_) * direction))
        moved = true;
      if (moved) break;
    }
    return moved;
  }

  // Some gains need several knobs to move at once.
  void wander(const std::vector<Knob>& knobs) {
    constexpr int tries = 400;
    std::mt19937 random(1);
    for (int attempt = 0; attempt < tries; ++attempt) {
      Guess guess = best_;
      for (int moves = 0; moves < 3; ++moves) {
        const Knob& knob = knobs[random() % knobs.size()];
        const double factor = std::exp2(static_cast<double>(random() % 201) / 100 - 1);
        if (double& value = knob.value(guess); value > 0)
          value = std::clamp(value * factor, knob.least, knob.most);
      }
      try_guess(guess);
    }
  }

 private:
  double error_of(const Guess& guess) const {
    double sum = 0;
    const std::vector<double> ratios = rehearsal_.ratios(guess);
    for (std::size_t i = 0; i < ratios.size(); ++i)
      sum += weight_of(rehearsal_.experiments()[i]) * std::abs(std::log(ratios[i]));
    return sum / static_cast<double>(ratios.size());
  }

  bool try_value(const Knob& knob, double value) {
    if (value == knob.value(best_)) return false;
    if ((value < knob.least && !(knob.may_vanish && value == 0)) || value > knob.most) return false;
    Guess guess = best_;
    knob.value(guess) = value;
    return try_guess(guess);
  }

  bool try_guess(const Guess& guess) {
    constexpr double least_gain = 1e-4;
    const double error = error_of(guess);
    if (error > least_error_ - least_gain) return false;
    best_ = guess;
    least_error_ = error;
    return true;
  }

  const Rehearsal& rehearsal_;
  Guess best_;
  double least_error_;
};

Search search_from(const Guess& start, const Rehearsal& rehearsal, const std::vector<Knob>& knobs) {
  Search search(rehearsal, start);
  for (const double factor : {2.0, 1.3, 1.1, 1.03}) {
    if (factor == 1.1) search.wander(knobs);
    constexpr int most_passes = 4;
    bool moved = true;
    for (int pass = 0; pass < most_passes && moved; ++pass) {
      moved = false;
      for (const Knob& knob : knobs) {
        if (pass == 0 && factor > 1.2) search.scan(knob);
        moved |= search.descend(knob, factor);
      }
    }
  }
  return search;
}

// Latency and overhead slow a trip alike, and a search that has put all the delay down to one
// cannot trade it for the other. So this one starts from both ends.
Guess search_from_both_ends(const Guess& start, const Rehearsal& rehearsal,
                            const std::vector<Knob>& knobs) {
  Guess all_overhead = start;
  all_overhead.latency_factor = least_latency_factor;
  const std::vector<Knob> overheads_first(knobs.rbegin(), knobs.rend());
  const Search one = search_from(start, rehearsal, knobs);
  const Search other = search_from(all_overhead, rehearsal, overheads_first);
  return other.error() < one.error() ? other.best() : one.best();
}

}  // namespace

Guess fit(const Rehearsal& rehearsal, const Measurements& measurements,
          std::vector<machine::Setting> assumed) {
  assumed.insert(assumed.end(), measurements.figures.begin(), measurements.figures.end());
  Guess guess{.model = loader::read_native_model(assumed),
              .bandwidth_factors = rehearsal.link_kinds()};
  std::vector<Knob> knobs = pair_knobs(guess, rehearsal);

  // Other tools do not measure the eager limit and a core's bandwidth directly.
  if (!has_traffic(measurements, Traffic::quickest)) {
    knobs.push_back(model_knob(&NativeModel::eager_limit, 64, 1 << 24));
    knobs.push_back(model_knob(&NativeModel::copy_bandwidth, 1e7, 1e12));
    return search_from(guess, rehearsal, knobs).best();
  }

  // Latency and jitter slow a busy cluster alike. So what a quiet one shows is settled first.
  knobs.push_back(model_knob(&NativeModel::burst, 256, 1 << 24, true));
  guess = search_from_both_ends(guess, rehearsal.only({Traffic::quickest, Traffic::stream}), knobs);
  return search_from(guess, rehearsal, crowd_knobs(guess, rehearsal, measurements)).best();
}

}  // namespace tutti::tools
