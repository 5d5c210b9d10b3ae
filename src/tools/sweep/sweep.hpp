#pragma once

#include <string>
#include <vector>

#include "tools/points/runner.hpp"
#include "tools/sweep/axes.hpp"
#include "tools/sweep/outcome.hpp"
#include "tools/sweep/program_points.hpp"

namespace tutti::tools {

struct SweepOptions {
  ProgramRun run;  // what all points share
  std::vector<int> ranks;
  SweptLists lists;
  std::vector<std::string> programs;  // the paths of those in the command
  std::vector<std::string> inputs;    // files that the user says they read
};

// Every combination of the lists' values, checked and ready to run.
class Sweep {
 public:
  // Throws InputError if a series is refused at every rank count. At only some, those points fail.
  explicit Sweep(const SweepOptions& options);

  // The runner must have a results folder. Throws InputError.
  SweepOutcome run(Runner& runner, Launcher launcher) const;

 private:
  void plan_series(SweepOutcome::Series& series, ProgramRun run,
                   const std::vector<std::string>& program_files);

  SweepOutcome plan_;                // with the failures that are known beforehand
  std::vector<Question> questions_;  // for its other runs, in order
};

}  // namespace tutti::tools
