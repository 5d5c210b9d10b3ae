#include "tools/calibrate/fit/fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "tools/calibrate/fit/search.hpp"

namespace tutti::calibrate {
namespace {

// Simulates each case once. Those that have no time are left out, with a note.
std::vector<FittedCase> try_cases(Rehearsal& rehearsal, const Measurements& measurements,
                                  std::string& notes) {
  const Rehearsal::Request request{{}, cases_of(measurements)};
  const std::vector<Prediction> predictions =
      rehearsal.predict({&request, 1}, most_work_of_case).front();
  std::vector<FittedCase> cases;
  std::set<const Series*> noted;
  std::string last;
  for (std::size_t at = 0; at < predictions.size(); ++at) {
    Case measured = request.cases[at];
    measured.work = predictions[at].messages + measured.experiment().job.ranks;
    if (const std::optional<double> seconds = predictions[at].seconds) {
      cases.push_back({measured, *seconds / measured.sample.seconds});
    } else if (noted.insert(measured.series).second) {
      last = fmt::format("{}: left out {} at {} bytes: {}", measured.series->file,
                         measured.experiment().title(), measured.sample.bytes,
                         predictions[at].obstacle);
      notes += "tutti: " + last + "\n";
    }
  }
  if (cases.empty()) throw InputError("{}; no measurement is left", last);
  return cases;
}

// As many cases as there is time for, and at least one. Each series has an equal right to that
// time, so a costly one keeps a few sizes from all over its range.
std::vector<Case> affordable(const std::vector<FittedCase>& all, std::uint64_t most_each,
                             std::uint64_t budget) {
  std::map<const Series*, std::vector<std::size_t>> rows_of;
  for (std::size_t row = 0; row < all.size(); ++row) {
    if (all[row].measured.work <= most_each) rows_of[all[row].measured.series].push_back(row);
  }
  std::vector<std::pair<std::uint64_t, std::size_t>> turns;  // what the series has had by then
  for (auto& [series, rows] : rows_of) {
    // Multiples of the golden ratio cover a range evenly, however many are taken.
    const auto order = [first = rows.front()](std::size_t row) {
      return std::fmod(static_cast<double>(row - first) * 0.618, 1);
    };
    std::ranges::sort(rows, {}, order);
    std::uint64_t had = 0;
    for (const std::size_t row : rows)
      turns.emplace_back(had += all[row].measured.work, row);
  }
  std::ranges::sort(turns);

  std::set<std::size_t> taken;
  std::uint64_t work = 0;
  for (const auto& [had, row] : turns) {
    if (!taken.empty() && work + all[row].measured.work > budget) continue;
    work += all[row].measured.work;
    taken.insert(row);
  }
  std::vector<Case> cases;
  cases.reserve(taken.size());
  for (const std::size_t row : taken)
    cases.push_back(all[row].measured);
  return cases;
}

// The rules of each known version of the library, if some measurement depends on them.
std::vector<std::string> selectors_to_try(const Skeleton& skeleton,
                                          const std::vector<Case>& cases) {
  const auto is_chosen_by_library = [](const Case& measured) {
    return measured.experiment().pattern == Pattern::collective &&
           measured.experiment().algorithm.empty() && !measured.experiment().job.on_gpus;
  };
  std::vector<std::string> selectors = skeleton.model().selectors;
  const bool is_stated = machine::Entry(skeleton.keys()).table("model").has("selector");
  if (selectors.size() < 2 || is_stated || std::ranges::none_of(cases, is_chosen_by_library))
    return {""};
  return selectors;
}

// Latency, a burst and jitter slow a busy cluster alike. So what an idle one shows is settled
// first.
bool fit_quickest_trips(Rehearsal& rehearsal, std::vector<Knob>& knobs, std::vector<Case> cases,
                        Guess& guess) {
  std::erase_if(cases,
                [](const Case& one) { return one.experiment().pattern != Pattern::quickest; });
  if (cases.empty()) return false;
  Search search(rehearsal, knobs, std::move(cases), guess);
  search.run(4);
  guess = search.guess();

  // Other cases play fewer rounds than were measured, which gives a burst too much weight.
  const auto burst = std::ranges::find(knobs, "model.burst", &Knob::name);
  if (burst == knobs.end()) return true;
  const double value = guess.values[burst - knobs.begin()];
  if (value > 0) burst->least = burst->most = value;
  return true;
}

// The cheap cases lead most of the way, with each selector. The best of those goes on with all.
Search search_all(Rehearsal& rehearsal, const Skeleton& skeleton, std::vector<Knob>& knobs,
                  const std::vector<FittedCase>& all) {
  const std::vector<Case> cheap = affordable(all, most_cheap_work, most_work_of_cheap_pass);
  const std::vector<Case> cases = affordable(all, most_work_of_case, most_work_of_pass);
  Guess guess;
  for (const Knob& knob : knobs)
    guess.values.push_back(knob.usual);
  const bool has_started = fit_quickest_trips(rehearsal, knobs, cases, guess);
  std::vector<Search> rivals;
  for (const std::string& selector : selectors_to_try(skeleton, cases)) {
    guess.selector = selector;
    if (!cheap.empty()) {
      Search search(rehearsal, knobs, cheap, guess);
      search.run(!rivals.empty() ? 1 : has_started ? 2 : 4);
      guess = search.guess();
      if (cheap.size() == cases.size()) {
        rivals.push_back(std::move(search));
        continue;
      }
    }
    rivals.emplace_back(rehearsal, knobs, cases, guess);
  }
  const double noise = std::ranges::min_element(rivals, {}, &Search::noise)->noise();
  Search& best =
      *std::ranges::min_element(rivals, {}, [&](const Search& one) { return one.cost(noise); });
  if (cheap.size() < cases.size()) best.run(1);
  return std::move(best);
}

std::vector<FittedFigure> figures_of(const std::vector<Knob>& knobs, const Search& search) {
  constexpr double least_slope = 0.01;
  const LinearProblem problem = search.linearised();
  const std::vector<double> deviations = problem.deviations();
  std::vector<FittedFigure> figures;
  for (std::size_t at = 0; at < knobs.size(); ++at) {
    FittedFigure& figure =
        figures.emplace_back(FittedFigure{knobs[at], search.guess().values[at], Evidence::weak});
    const auto matters = [&](const Equation& one) {
      return std::abs(one.slopes[at]) > least_slope;
    };
    const bool has_moved = figure.value != figure.knob.usual;
    if (figure.knob.has_steps || figure.value == 0) {
      if (has_moved) figure.evidence = Evidence::strong;
    } else if (std::ranges::any_of(problem.equations, matters)) {
      figure.uncertainty = std::exp(deviations[at]);
      if (deviations[at] < std::log(figure.knob.spread) / 2) figure.evidence = Evidence::strong;
    } else if (!has_moved) {
      figure.evidence = Evidence::none;
    }
  }
  return figures;
}

// Each series is predicted by a fit to the others, which the slopes give without a simulation. A
// lone series is cut into stretches of sizes. Programs are like the cases of many ranks, so those
// are judged if there are any.
double held_out_error(const Search& search) {
  constexpr std::size_t most_folds = 12;
  constexpr std::size_t stretches = 4;
  const std::vector<Case>& cases = search.cases();
  const auto is_crowded = [](const Case& one) { return !is_of_one_pair(one.experiment().pattern); };
  const bool has_crowds = std::ranges::any_of(cases, is_crowded);
  const bool is_lone = cases.front().series == cases.back().series;
  std::map<std::size_t, std::vector<std::size_t>> folds;
  std::size_t series = 0;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    if (row > 0 && cases[row].series != cases[row - 1].series) ++series;
    if (is_crowded(cases[row]) == has_crowds)
      folds[is_lone ? row * stretches / cases.size() : series % most_folds].push_back(row);
  }

  std::vector<double> errors;
  for (const auto& [fold, rows] : folds) {
    LinearProblem problem = search.linearised();
    for (const std::size_t row : rows)
      problem.equations[row].weight = 0;
    problem.solve(0);
    for (const std::size_t row : rows)
      errors.push_back(error_of(std::exp(problem.equations[row].residual)));
  }
  return median_of(std::move(errors));
}

}  // namespace

double error_of(double ratio) {
  return std::max(ratio, 1 / ratio) - 1;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Fit fit(const Skeleton& skeleton, const Measurements& measurements) {
  Rehearsal rehearsal(skeleton);
  Fit result;
  const std::vector<FittedCase> tried = try_cases(rehearsal, measurements, result.notes);
  std::vector<Knob> knobs = knobs_of(skeleton, measurements);
  // Only the probe's quickest trips tell effects such as jitter from a plain delay.
  const auto is_quickest = [](const Series& one) {
    return one.experiment.pattern == Pattern::quickest;
  };
  if (std::ranges::none_of(measurements.series, is_quickest))
    std::erase_if(knobs, [](const Knob& knob) { return knob.usual == 0; });
  const Search search = search_all(rehearsal, skeleton, knobs, tried);
  result.changes = changes_of(knobs, search.guess());
  result.figures = figures_of(knobs, search);
  result.selector = search.guess().selector;
  result.held_out_error = held_out_error(search);

  Rehearsal::Request request{result.changes};
  for (const FittedCase& each : tried)
    request.cases.push_back(each.measured);
  const std::vector<Prediction> predictions =
      rehearsal.predict({&request, 1}, most_work_of_case).front();
  for (std::size_t at = 0; at < tried.size(); ++at) {
    if (const std::optional<double> seconds = predictions[at].seconds)
      result.cases.push_back({tried[at].measured, tried[at].ratio_before,
                              *seconds / tried[at].measured.sample.seconds});
  }
  if (result.cases.empty()) throw InputError("no figures of the platform give the measured times");
  return result;
}

}  // namespace tutti::calibrate
