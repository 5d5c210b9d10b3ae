#include "tools/synthesize/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tutti::tools::synthesis {
namespace {

constexpr std::size_t most_work_in_one = 300'000;
constexpr std::size_t most_trials = 120;
constexpr int most_chunks = 2048;

struct Recipe {
  Routing routing;
  int chunks_in_a_round = 1;  // on a usual edge
  int lag = 0;

  auto operator<=>(const Recipe&) const = default;  // NOLINT(modernize-use-nullptr)
};

class Search {
 public:
  Search(Problem& problem, const Judge& judge) : problem_(problem), judge_(judge) {
    const double fitting = std::min(most_work_in_one / problem.least_work(), problem.share());
    most_chunks_ = static_cast<int>(std::clamp<double>(fitting, 1, most_chunks));
  }

  // It goes on from the best recipe whose neighbours are untried, while one is near the best of
  // all.
  Timed run(double least_seconds) && {
    for (const Recipe& recipe : first_guesses(least_seconds)) {
      if (has_time()) attempt(recipe);
    }
    while (!open_.empty() && has_time() && best_score_ > 1.01 * least_seconds) {
      const auto [score, recipe] = *open_.begin();
      if (score > 1.05 * best_score_) break;
      const std::vector<Recipe> neighbors = neighbors_of(recipe);
      const auto next =
          std::ranges::find_if(neighbors, [&](const Recipe& one) { return !tried_.contains(one); });
      if (next == neighbors.end())
        open_.erase(open_.begin());
      else
        attempt(*next);
    }
    return std::move(best_);
  }

 private:
  bool has_time() const {
    const double most_work = std::min(6e5 + 1e4 * problem_.overlay().ranks(), 3e6);
    return work_ < most_work && tried_.size() < most_trials;
  }

  // Long rounds fill the pipeline slowly, and short ones pay for many handshakes.
  std::vector<Recipe> first_guesses(double least_seconds) const {
    const double handshake = 3 * problem_.usual_latency() + 1e-6;
    const double depth = 2 * std::sqrt(problem_.overlay().ranks());
    const double share_seconds = problem_.share() * problem_.usual_pace();
    const double round = std::sqrt(std::max(least_seconds, share_seconds) * handshake / depth);
    const auto power_near = [](double value, int most) {
      return static_cast<int>(std::clamp<double>(std::exp2(std::round(std::log2(value))), 1, most));
    };
    const int chunks = power_near(2 * share_seconds / round, most_chunks_);
    const int in_a_round = power_near(round * chunks / share_seconds, most_chunks);

    const int count = std::max(1, in_a_round / 2);
    const Recipe packed{{chunks, false, 2}, count, 3};
    const Recipe coarse{{std::max(1, chunks / 4), false, 1}, 4 * in_a_round, 2};
    const Recipe plain{{1, false, 0}, 1, 0};
    if (!problem_.has_trees()) return {coarse, packed, plain};
    return {packed, {{chunks, true}, count, 3}, coarse, {packed.routing, count, 1}, plain};
  }

  std::vector<Recipe> neighbors_of(const Recipe& recipe) const {
    std::vector<Recipe> all;
    const auto add = [&](double finer, double longer, int more_lag = 0, int more_patience = 0) {
      const auto scaled = [](int value, double factor, int most) {
        return std::clamp(static_cast<int>(std::lround(value * factor)), 1, most);
      };
      Recipe& next = all.emplace_back(recipe);
      next.routing.chunks = scaled(recipe.routing.chunks, finer, most_chunks_);
      next.chunks_in_a_round = scaled(recipe.chunks_in_a_round, longer, most_chunks);
      next.lag = std::clamp(recipe.lag + more_lag, 0, 8);
      if (!recipe.routing.floods)
        next.routing.patience = std::clamp(recipe.routing.patience + more_patience, 0, 4);
    };
    add(1, 2);
    add(1, 1, 1);
    add(1, 1, 0, 1);
    add(2, 1);
    add(0.5, 1);
    add(1, 0.5);
    add(1, 1, -1);
    add(1, 1, 0, -1);
    add(2, 2);
    add(2, 1, 2);
    add(1.5, 1);
    add(1, 1.5);
    add(0.75, 1);
    return all;
  }

  void attempt(const Recipe& recipe) {
    if (!tried_.insert(recipe).second) return;
    auto known = transports_.find(recipe.routing);
    const bool is_new = known == transports_.end();
    if (is_new)
      known = transports_.emplace(recipe.routing, problem_.transport(recipe.routing)).first;
    Transport transport = known->second;
    for (const Transfer& transfer : transport.transfers)
      work_ += (is_new ? 1.5 : 1) * work_for(problem_.overlay()[transfer.edge]);

    const Overlay& overlay = problem_.overlay();
    const double longest = std::max<double>(busiest_time(overlay, transport),
                                            std::ranges::max(times_to_go(overlay, transport)));
    const double round = recipe.chunks_in_a_round * transport.chunk_bytes * problem_.usual_pace();
    // An all-to-all's transfers are nearly all ready at once, and each round looks at every one.
    const double most_rounds =
        problem_.has_trees() ? 4096 : std::max(32.0, 4e6 / transport.transfers.size());
    make_timetable(overlay, transport, {std::max(round, longest / most_rounds), recipe.lag});
    coll::stored::StoredSchedule schedule =
        problem_.schedule(transport, recipe.routing, recipe.lag);
    const std::optional<sim::Time> time =
        judge_(schedule, std::min(best_.time, sim::horizon) / 4 * 5);
    if (!time) return;
    // Twice the messages must earn their keep, since a real network charges more for each.
    const double score = sim::to_seconds(*time) * (1 + 0.005 * std::log2(recipe.routing.chunks));
    open_.emplace(score, recipe);
    if (score >= best_score_) return;
    best_score_ = score;
    best_ = {std::move(schedule), *time};
  }

  Problem& problem_;
  const Judge& judge_;
  int most_chunks_;
  double work_ = 0;
  std::map<Routing, Transport> transports_;
  std::set<Recipe> tried_;
  std::multimap<double, Recipe> open_;  // by score
  double best_score_ = HUGE_VAL;
  Timed best_;
};

}  // namespace

Timed search(Problem& problem, double least_seconds, const Judge& judge) {
  return Search(problem, judge).run(least_seconds);
}

}  // namespace tutti::tools::synthesis
