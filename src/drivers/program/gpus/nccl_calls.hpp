#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "api/mpi/agreement/ledger.hpp"
#include "api/mpi/job.hpp"
#include "api/nccl/notes.hpp"
#include "observe/diagnosis/glossary.hpp"

namespace tutti::drivers {

// The NCCL calls of all ranks that have not ended. It holds each against those of the other
// members, and can say what keeps it from ending.
class NcclCalls {
 public:
  using Warn = std::function<void(std::string_view message, std::span<const mpi::Culprit> calls)>;

  NcclCalls(mpi::Ledger::Listener listener, Warn warn);

  void note(kernel::Rank rank, const nccl::CallNote& note, nccl::Stage stage);

  // Lines for a run that is stuck, each after a line break. Mostly there are none.
  std::string explain(const observe::Glossary& glossary) const;

 private:
  friend class HangWriter;

  struct Pending {
    nccl::CallNote note;
    bool has_started = false;
  };

  struct Member {
    kernel::Rank rank = kernel::unknown_rank;
    std::int32_t collectives = 0;  // that it has called
  };

  // What the calls that belong together have in common: the kind, the communicator, the sequence
  // and, for a message, its sender and its receiver.
  using Occasion = std::tuple<nccl::Kind, kernel::ContextId, std::int32_t, int, int>;
  static Occasion occasion_of(const nccl::CallNote& note);

  void check(kernel::Rank rank, const nccl::CallNote& note);
  void check_order(kernel::Rank rank, const nccl::CallNote& note);

  mpi::Ledger ledger_;
  Warn warn_;
  std::map<std::pair<kernel::Rank, std::uint64_t>, Pending> pending_;
  std::map<kernel::ContextId, std::vector<Member>> members_;
  std::set<Occasion> lone_messages_;  // of which only one side has been called

  // The last collective of each rank's GPU, and for each that has not ended, one that a GPU has
  // queued right after it on another communicator.
  struct Sequel {
    Occasion occasion;
    std::array<mpi::Culprit, 2> calls;
  };
  std::map<std::pair<kernel::Rank, int>, nccl::CallNote> latest_;
  std::map<Occasion, Sequel> sequels_;
};

}  // namespace tutti::drivers
