#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/collective_time.hpp"
#include "tools/points/runner.hpp"

namespace tutti::tools {

class TrialPoints;

// Times collectives on one cluster, as points of a runner.
class TrialTimer {
 public:
  // The options' selector chooses the parts of compositions. Throws InputError.
  TrialTimer(Runner& runner, const scenario::Options& options);
  ~TrialTimer();

  const scenario::Scenario& scenario() const;

  // For use between rounds.
  coll::Chooser& chooser();

  // One round, started in the order given. A trial that fails has no time, and the reason in its
  // note. Through Slurm each round waits in the queue, so few large rounds are best.
  // `on_timing` is told of those that are worked out now, and gives lines for a long round.
  using Listener = std::function<std::string(std::size_t trial, const Timing& timing)>;
  std::vector<Timing> time(std::span<const Trial> trials, Listener on_timing);

 private:
  Runner& runner_;
  std::unique_ptr<TrialPoints> points_;
};

// The points of a Slurm task, from their requests.
inline constexpr const char* trial_kind = "trial";
std::unique_ptr<Points> trials_from(const std::vector<Question>& questions, int workers);

}  // namespace tutti::tools
