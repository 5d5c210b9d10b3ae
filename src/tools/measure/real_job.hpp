#pragma once

#include <span>
#include <string>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/collective_time.hpp"

namespace tutti::tools {

// With no algorithm, it is the library's own collective.
struct RealTrial : Trial {
  int calls = 1;  // in a row; the time is their mean
};

// The job of the mpiexec or srun that has started this process, for timing collectives on. Rank 0
// leads, and simulates too; the others wait for its orders.
class RealJob {
 public:
  // `example` is the command that a message suggests. Throws InputError.
  explicit RealJob(std::string_view example);
  RealJob(const RealJob&) = delete;
  RealJob& operator=(const RealJob&) = delete;

  // Lets the others go.
  ~RealJob();

  bool leads() const { return rank_ == 0; }
  int size() const { return size_; }

  // For the others. It returns when the leader has no more for them.
  void follow();

  // The rest is for the leader, and throws InputError.

  // "Open MPI 4.1.4", and the built-in selector that chooses as it does.
  std::string library() const;
  std::string selector() const;

  // Places so many ranks on each host as the job does, unless the options place them. Refuses more
  // ranks than it has.
  void fit(scenario::Options& options, int ranks) const;

  // A line if the scenario's ranks do not share nodes as the job's do.
  std::string notes_on(const scenario::Scenario& scenario) const;

  // On as many of its first ranks as the options have.
  std::vector<Timing> time(const scenario::Options& options, std::span<const RealTrial> trials);

 private:
  int rank_ = 0;
  int size_ = 0;
  std::vector<int> nodes_;  // by rank, numbered in the order of first appearance
};

}  // namespace tutti::tools
