#include "tools/bench.hpp"

#include "tools/bound/bound.hpp"
#include "tools/trial_timer.hpp"

namespace tutti::tools {
namespace {

std::vector<std::string> contestants(const BenchOptions& options, coll::Collective collective,
                                     coll::Chooser& chooser) {
  // A wrong name is refused before any work is done.
  for (const std::string& algorithm : options.algorithms)
    chooser.choice(collective, algorithm);
  if (!options.algorithms.empty()) return options.algorithms;

  std::vector<std::string> names;
  for (const coll::Algorithm* algorithm :
       chooser.library().usable(collective, options.scenario.gpus))
    names.emplace_back(algorithm->name);
  return names;
}

// Some ranks may leave long before the bound, so it says nothing of their mean.
std::vector<std::optional<sim::Time>> bounds_for(const BenchOptions& options,
                                                 const scenario::Scenario& scenario,
                                                 const std::vector<coll::Count>& sizes) {
  std::vector<std::optional<sim::Time>> bounds(sizes.size());
  if (options.statistic == "mean") return bounds;
  const LowerBound bound(scenario, coll::parse_collective(options.collective));
  std::ranges::transform(sizes, bounds.begin(), [&](coll::Count size) { return bound.at(size); });
  return bounds;
}

}  // namespace

Comparison compare_algorithms(const BenchOptions& options, Runner& runner) {
  const coll::Collective collective = coll::parse_collective(options.collective);
  TrialTimer timer(runner, options.scenario);
  const scenario::Scenario& scenario = timer.scenario();
  Comparison comparison{options.collective, scenario.machine->description(), scenario.ranks(),
                        options.sizes};
  if (collective == coll::Collective::barrier) comparison.sizes = {0};

  const bool takes_mean =
      options.statistic.empty() ? options.scenario.gpus : options.statistic == "mean";
  std::vector<Trial> trials;
  for (const std::string& algorithm : contestants(options, collective, timer.chooser())) {
    comparison.rows.push_back({algorithm, std::vector<Timing>(comparison.sizes.size())});
    for (const coll::Count bytes : comparison.sizes)
      trials.push_back({collective, algorithm, bytes, takes_mean});
  }

  const std::size_t sizes = comparison.sizes.size();
  std::vector<std::size_t> finished(comparison.rows.size());
  const auto on_timing = [&](std::size_t trial, const Timing& timing) {
    const std::size_t row = trial / sizes;
    comparison.rows[row].timings[trial % sizes] = timing;
    return ++finished[row] == sizes ? to_news(comparison, row) : "";
  };
  const std::vector<Timing> timings = timer.time(trials, on_timing);
  for (std::size_t trial = 0; trial < timings.size(); ++trial)
    comparison.rows[trial / sizes].timings[trial % sizes] = timings[trial];
  if (options.with_bound) comparison.bounds = bounds_for(options, scenario, comparison.sizes);
  return comparison;
}

}  // namespace tutti::tools
