#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/mpi/agreement/collective_call.hpp"

namespace tutti::mpi {

// Ranks whose arguments to one collective do not go together.
struct Disagreement {
  struct Party {
    kernel::Rank rank;
    kernel::CallSite site;
    std::string argument;  // such as "root 2"
    Terms terms;
    std::uint64_t remark = 0;
  };

  std::string subject;  // such as "disagree about the root"
  std::vector<Party> parties;
  Occasion occasion;
  bool is_about_data = false;    // counts or types, which real libraries often let pass
  bool may_be_returned = false;  // it is about counts, and a rank has asked for errors
};

// Holds each rank's collective against that of the first rank to start it. A run has one. It keeps
// an entry for each collective that some members have started and others have not.
class Ledger {
 public:
  // It hears of each collective at most once.
  using Listener = std::function<void(const Disagreement&)>;

  explicit Ledger(Listener listener) : listener_(std::move(listener)) {}

  // The remark is only handed on to the listener.
  void enter(kernel::Rank rank, kernel::CallSite site, const CollectiveCall& call,
             std::uint64_t remark = 0);

 private:
  struct Caller {
    kernel::Rank rank;
    kernel::CallSite site;
    Terms terms;
    Signature signature;
    std::uint64_t remark;
  };

  // Types are judged last: one rank with MPI_PACKED lets all the others differ.
  struct Entry {
    Caller first;
    std::int32_t missing = 0;
    bool errors_are_fatal = true;
    bool is_untyped = false;
    bool is_pairwise = false;
    bool is_reported = false;
    std::optional<Caller> of_other_type;
    Balance balance;
    Balance balance_of_types;
  };

  void compare(Entry& entry, const Caller& caller);
  void close(Entry& entry);
  void close_pairwise(Entry& entry);
  void report(Entry& entry, Disagreement disagreement);

  Listener listener_;
  std::map<Occasion, Entry> entries_;
  std::map<Occasion, Entry>::iterator current_ = entries_.end();
};

}  // namespace tutti::mpi
