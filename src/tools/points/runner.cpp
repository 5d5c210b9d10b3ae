#include "tools/points/runner.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "tools/points/local.hpp"
#include "tools/points/slurm.hpp"

namespace tutti::tools {

Runner::Runner(RunnerOptions options)
    : options_(std::move(options)), workers_(options_.jobs > 0 ? options_.jobs : usable_cores()) {
  if (options_.slurm && options_.results.empty()) options_.results = default_results;
  if (!options_.results.empty()) results_.emplace(options_.results);
}

std::vector<Answer> Runner::run(Points& points) {
  Round round(points, results_ ? &*results_ : nullptr, options_.rerun);
  asked_ += points.size();
  reused_ += round.tally().reused;
  if (round.has_waiting()) answer_the_rest(round);
  if (round.tally().failed > 0) has_failures_ = true;
  return std::move(round).answers();
}

// A short round says nothing until its end.
void Runner::announce_effort(Round& round) {
  constexpr double long_round = 5;
  const double seconds = round.plan(workers_, options_.memory);
  const bool is_long = seconds >= long_round;
  if (is_long) bar_.write_above(fmt::format("tutti: this will take about {}\n", roughly(seconds)));
  round.set_herald([this, is_long](const std::string& news) {
    if (is_long && !news.empty()) bar_.write_above(news);
  });
}

void Runner::answer_the_rest(Round& round) {
  bar_.start_round();
  if (!options_.slurm) announce_effort(round);
  if (options_.slurm)
    run_through_slurm(round, *results_, options_, bar_);
  else if (round.points().are_programs())
    run_in_processes(round, workers_, bar_);
  else
    run_in_threads(round, workers_, bar_);
  bar_.clear();
}

std::string Runner::notes() const {
  if (reused_ == 0) return "";
  return fmt::format("tutti: {} of {} came from '{}'; --rerun failed|all runs them again\n",
                     show_count(reused_), counted(asked_, "result"), options_.results);
}

}  // namespace tutti::tools
