#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/points/runner.hpp"
#include "tools/sweep/axes.hpp"
#include "tools/sweep/family.hpp"
#include "tools/sweep/metric.hpp"
#include "tools/sweep/outcome.hpp"

namespace tutti::tools {

struct SweepOptions {
  using Words = std::vector<std::string>;

  ProgramRun run;          // what all points share; its command is a program's or names a trace
  std::vector<int> ranks;  // none for a trace's own
  SweptLists lists;
  Words inputs;  // files that the user says the program reads
  bool is_weak = false;
  bool runs_each = false;
  std::optional<std::string> metric;
  std::string region;

  // Gives the paths of the programs in a command. Throws InputError.
  std::function<Words(const Words& command)> find_programs;
};

// Every combination of the lists' values, checked and ready to run.
class Sweep {
 public:
  // Throws InputError if a series is refused at every rank count. At only some, those points fail.
  explicit Sweep(SweepOptions options);

  // The runner must have a results folder. Throws InputError.
  SweepOutcome run(Runner& runner, Launcher launcher) &&;

 private:
  // What all points at one rank count run, and the files that this takes.
  struct Workload {
    ProgramRun run;
    std::vector<InputFile> inputs;
  };

  struct Seat {
    std::size_t family;
    std::size_t member;
  };

  Workload workload_at(int ranks) const;
  void plan_series(SweepOutcome::Series& series, const std::vector<Axis>& axes,
                   const std::map<int, Workload>& workloads);
  void answer_all(Runner& runner, Launcher launcher);
  std::string deliver(const std::string& results) const;
  std::vector<std::string> enter(Seat seat, const std::filesystem::path& results,
                                 SweepOutcome::Run& run) const;
  std::vector<std::string> notes_on_sharing() const;

  SweepOptions options_;
  bool is_of_trace_;
  std::optional<Metric> metric_;
  SweepOutcome plan_;        // with the failures that are known beforehand
  std::vector<Seat> seats_;  // of its other runs, in order
  std::vector<Family> families_;
  std::map<std::pair<int, std::string>, std::size_t> family_by_kin_;
};

}  // namespace tutti::tools
