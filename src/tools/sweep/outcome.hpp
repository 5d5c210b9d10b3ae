#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "observe/profile/splits.hpp"

namespace tutti::tools {

// What a sweep has found. A series is one value of each axis, run at every rank count.
struct SweepOutcome {
  struct Run {
    int ranks = 0;
    std::optional<double> seconds;         // none if it failed
    std::optional<double> speedup;         // over the series' run with the fewest ranks
    std::optional<double> efficiency;      // the speed-up, over the factor by which the ranks grew
    std::optional<double> gain;            // over the first series, at the same rank count
    std::optional<observe::Split> shares;  // of the mean rank's time
    std::optional<double> joules;
    std::optional<std::string> metric;  // as the program has printed it
    bool is_exact = false;              // another sweep would give the same time
    bool is_replay = false;             // the program has not run for it
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::string failure;  // one line; empty if it finished
    std::string output;   // the folder with its stdout, stderr and summary.json, if it ran
  };

  struct Series {
    std::vector<std::string> values;  // one for each axis
    std::vector<Run> runs;            // by rising rank count, the same in each series
  };

  std::vector<std::string> command;
  bool is_weak = false;  // the problem grows with the ranks
  std::string region;    // whose times these are; empty for the whole run
  bool has_metric = false;
  std::vector<std::string> axes;  // an option's name, a key of --set, or a collective
  std::vector<Series> series;
  std::vector<std::string> notes;
  std::string warnings;  // lines for standard error
};

// "n=4,platform=torus".
std::string name_of(const SweepOutcome& outcome, const SweepOutcome::Series& series,
                    const SweepOutcome::Run& run);

std::string to_table(const SweepOutcome& outcome);
std::string to_csv(const SweepOutcome& outcome);
std::string to_json(const SweepOutcome& outcome);

// A line for each run that failed.
std::string failures_of(const SweepOutcome& outcome);

}  // namespace tutti::tools
