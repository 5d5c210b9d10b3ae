#pragma once

#include <optional>
#include <unordered_map>

#include "deploy/progress.hpp"
#include "deploy/rules.hpp"
#include "deploy/summary.hpp"

namespace tutti::deploy {

// The built-in selector that chooses as the real library does.
std::string librarys_selector();

// Whether the program's collectives would need Tutti's thread to make progress. Then MPI must be
// started with MPI_THREAD_MULTIPLE, which slows every call a little.
bool needs_thread(const Rules& rules);

// Tutti's side of one rank of a real job, from MPI_Init to MPI_Finalize.
class Job {
 public:
  // Collective over MPI_COMM_WORLD. The rules must outlive it. Throws InputError.
  Job(const Settings& settings, Rules& rules);

  // Makes the call and gives its error code, or gives nothing if the library is to make it.
  std::optional<int> take(const CollectiveCall& call);

  // For a blocking call with this algorithm, whatever the rules say: what would run, and the call.
  const coll::Plan& plan(const CollectiveCall& call, const coll::Choice& choice);
  int perform(const CollectiveCall& call, const coll::Choice& choice);

  // The library has just started this request, or is about to free it. Most are not Tutti's.
  void note_start(Handle request);
  void note_free(Handle request);

  const World& world() const { return world_; }
  Progress& progress() { return progress_; }
  Holds& holds() { return holds_; }
  const Summary& summary() const { return summary_; }

 private:
  std::optional<Reason> obstacle(const CollectiveCall& call, Communicator& comm) const;
  Communicator& own_communicator(Handle handle);
  int run(const CollectiveCall& call, Arrangement&& arrangement, const coll::Plan& plan,
          Communicator& comm);
  void start(Operation& operation);

  Rules& rules_;
  World world_;
  Carriers carriers_;
  Communicators communicators_;
  Summary summary_;
  BlockPool pool_;
  Holds holds_;
  std::unordered_map<std::uintptr_t, std::shared_ptr<Request>> persistent_;
  std::atomic<bool> has_persistent_ = false;
  Progress progress_;
};

}  // namespace tutti::deploy
