#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "observe/diagnosis/glossary.hpp"
#include "observe/summary.hpp"

namespace tutti::report {

// Exit statuses, besides the program's own.
namespace status {
inline constexpr int bad_input = 2;
inline constexpr int misuse = 3;
inline constexpr int time_limit = 124;
inline constexpr int signalled = 128;  // plus the signal
}  // namespace status

// Why a run ended.
struct Verdict {
  observe::Ending ending = observe::Ending::finished;
  int status = 0;
  std::string explanation;
};

Verdict aborted(kernel::Rank rank, int code);
Verdict interrupted(int signal);
Verdict misused(std::string explanation);
Verdict refused(std::string explanation);

// Besides, a file that was asked for could not be written.
Verdict with_failure(Verdict verdict, std::string_view cause);

// Keeps track of how ranks end, and judges a run that has nothing more to do.
class ExitTracker {
 public:
  ExitTracker(const kernel::Kernel& kernel, int ranks, observe::FunctionName function_name,
              CodeMap* code = nullptr)
      : kernel_(kernel),
        glossary_(kernel, std::move(function_name), code),
        ended_(ranks),
        left_(ranks) {}

  // The last ranks are spare. They count as ended, and are not listed, until they are spawned.
  void set_aside(int spares) {
    left_ -= spares;
    ended_.resize(left_);
  }
  void rank_spawned(kernel::Rank rank) {
    ended_.resize(rank, true);
    ended_.push_back(false);
    ++left_;
  }

  // `within_mpi`: after MPI_Init and before MPI_Finalize. `exit_call` is 0 if it is not known.
  void rank_ended(kernel::Rank rank, int status, bool within_mpi, kernel::Address exit_call = 0);

  // Whether the verdict would name the place of such an end.
  bool would_blame(int status, bool within_mpi) const {
    return status != 0 ? !failure_ : within_mpi && !unfinalized_;
  }

  bool has_ended(kernel::Rank rank) const { return rank >= std::ssize(ended_) || ended_[rank]; }
  const std::vector<bool>& ended() const { return ended_; }
  bool all_ended() const { return left_ == 0; }

  // A rank has failed in a way that takes the others with it, as under a real launcher.
  bool doomed() const { return doomed_; }

  Verdict verdict(sim::Time time_limit) const;

  // The ranks that poll have done so since `recently`.
  Verdict endless_poll(std::string_view evidence, sim::Time recently) const;

  observe::Glossary& glossary() { return glossary_; }

 private:
  Verdict at_horizon() const;
  std::string waiting_ranks(sim::Time recently = 0) const;

  const kernel::Kernel& kernel_;
  observe::Glossary glossary_;
  std::vector<bool> ended_;
  int left_;
  bool doomed_ = false;
  std::optional<Verdict> failure_;
  std::optional<std::string> unfinalized_;
};

}  // namespace tutti::report
