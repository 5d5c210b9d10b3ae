#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tools/points/points.hpp"
#include "tools/points/progress_bar.hpp"
#include "tools/points/results.hpp"
#include "tools/points/round.hpp"

namespace tutti::tools {

inline constexpr const char* default_results = "tutti-results";

struct RunnerOptions {
  int jobs = 0;         // points at a time; 0 for one on each core, or as many as Slurm allows
  std::string results;  // the folder; if empty, nothing is kept, or Slurm takes the default
  std::string rerun;    // which kept points run again: none if empty, "failed" or "all"
  bool slurm = false;
  std::vector<std::string> sbatch;                          // further options for it
  double memory = std::numeric_limits<double>::infinity();  // for the points of this machine
};

// Answers independent points: from the results folder if they are there, and otherwise on this
// machine's cores or through Slurm. One thread may use it, for any number of rounds.
class Runner {
 public:
  // Throws InputError if the folder cannot be used.
  explicit Runner(RunnerOptions options);

  // In the order of the points. One that fails does not stop the others. Throws InputError.
  std::vector<Answer> run(Points& points);

  // The word in front of the progress bar, from the next round on.
  void announce(std::string title) { bar_.set_title(std::move(title)); }

  // The most threads that call Points::answer at once.
  int workers() const { return workers_; }

  // As the user gave it.
  const std::string& results() const { return options_.results; }

  bool has_failures() const { return has_failures_; }

  // A line for standard error on how many answers came from the folder, if any did.
  std::string notes() const;

 private:
  void announce_effort(Round& round);
  void answer_the_rest(Round& round);

  RunnerOptions options_;
  int workers_;
  std::optional<Results> results_;
  ProgressBar bar_;
  std::size_t asked_ = 0;
  std::size_t reused_ = 0;
  bool has_failures_ = false;
};

}  // namespace tutti::tools
