#include "api/mpi/window/epochs.hpp"

#include <algorithm>
#include <utility>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {

void Epochs::admit(int target) {
  switch (access_) {
    case Epoch::none:
      fail(ErrorClass::rma_sync,
           "no epoch is open: call MPI_Win_fence, MPI_Win_start or MPI_Win_lock first");
    case Epoch::fenced:
      has_unfenced_access_ = true;
      return;
    case Epoch::started:
      if (std::ranges::binary_search(started_, target)) return;
      fail(ErrorClass::rma_sync, "rank {} is not in the group of MPI_Win_start", target);
    case Epoch::locked:
      if (locks_.contains(target)) return;
      fail(ErrorClass::rma_sync, "rank {} is not locked: call MPI_Win_lock first", target);
    case Epoch::locked_all:
      if (locked_all_at_ && !locks_.contains(target)) {
        ask_for_lock(LockType::shared, target, *locked_all_at_);
      }
  }
}

void Epochs::note_access(int target, Command& command) {
  command.call = comm_.process().current_call();
  command.fences = fences_;
  command.is_passive = access_ == Epoch::locked || access_ == Epoch::locked_all;
  if (!command.is_passive) return excuse_call();
  accessed_.insert(target);
  if (command.fetched_bytes > 0) fetched_from_.insert(target);
}

void Epochs::excuse_call() {
  if (Races* races = target_.races()) races->excuse_call();
}

void Epochs::warn_if_unfenced() {
  if (!std::exchange(has_unfenced_access_, false)) return;
  comm_.process().job().warn(
      "an epoch is still open: no MPI_Win_fence has completed the accesses since the last one");
}

void Epochs::warn_if_open() {
  warn_if_unfenced();
  try {
    require_none();
  } catch (const Error& error) {
    comm_.process().job().warn(error.what());
  }
}

void Epochs::require_no_access() const {
  const auto refuse = [](const char* opener, const char* closer) {
    fail(ErrorClass::rma_sync, "the epoch of {} is still open: call {} first", opener, closer);
  };
  if (access_ == Epoch::started) refuse("MPI_Win_start", "MPI_Win_complete");
  if (access_ == Epoch::locked) refuse("MPI_Win_lock", "MPI_Win_unlock");
  if (access_ == Epoch::locked_all) refuse("MPI_Win_lock_all", "MPI_Win_unlock_all");
}

void Epochs::require_none() const {
  require_no_access();
  if (exposed_) {
    fail(ErrorClass::rma_sync, "the epoch of MPI_Win_post is still open: call MPI_Win_wait first");
  }
}

void Epochs::fence(Assertions assertions) {
  require_none();
  if (std::exchange(has_unfenced_access_, false) && assertions.no_precede)
    comm_.process().job().warn("MPI_MODE_NOPRECEDE is false: this fence completes accesses");
  excuse_call();
  origin_.complete(Origin::all_targets);
  Races* const races = target_.races();
  if (races) races->begin_fence(assertions);
  synchronize(comm_);
  ++fences_;
  if (races) races->end_fence(fences_);
  access_ = assertions.no_succeed ? Epoch::none : Epoch::fenced;
  target_.report_refusal();
}

std::vector<int> Epochs::ranks_of(const Group& group) const {
  std::vector<int> ranks;
  for (int member = 0; member < group.size(); ++member) {
    const std::optional<int> rank = comm_.group()->rank_of(group.world_rank(member));
    if (!rank) fail(ErrorClass::group, "member {} of the group is not in the window", member);
    ranks.push_back(*rank);
  }
  std::ranges::sort(ranks);
  return ranks;
}

void Epochs::post(const Group& origins, Assertions assertions) {
  if (exposed_) require_none();
  if (Races* races = target_.races()) races->post(assertions);
  std::vector<kernel::RequestId> completions;
  for (const int origin : ranks_of(origins)) {
    completions.push_back(channel_.expect(origin, WindowChannel::Topic::completed));
    if (!assertions.no_check) channel_.send(origin, WindowChannel::Topic::posted);
  }
  exposed_ = std::move(completions);
}

void Epochs::start(const Group& targets, Assertions assertions) {
  require_no_access();
  warn_if_unfenced();
  excuse_call();
  started_ = ranks_of(targets);
  access_ = Epoch::started;
  if (assertions.no_check) return;

  std::vector<kernel::RequestId> posts;
  for (const int target : started_) {
    posts.push_back(channel_.expect(target, WindowChannel::Topic::posted));
  }
  channel_.port().finish(posts, {});
}

void Epochs::complete() {
  if (access_ != Epoch::started) {
    fail(ErrorClass::rma_sync, "there is no epoch to complete: call MPI_Win_start first");
  }
  origin_.complete(Origin::all_targets);
  for (const int target : started_) {
    channel_.send(target, WindowChannel::Topic::completed);
  }
  access_ = Epoch::none;
  target_.report_refusal();
}

void Epochs::wait() {
  if (!exposed_) {
    fail(ErrorClass::rma_sync, "there is no epoch to wait for: call MPI_Win_post first");
  }
  excuse_call();
  channel_.port().finish(*exposed_, {});
  exposed_.reset();
  if (Races* races = target_.races()) races->end_exposure();
}

bool Epochs::test() {
  kernel::Port& port = channel_.port();
  if (exposed_ && !exposed_->empty()) {
    std::vector<kernel::RequestId>& completions = *exposed_;
    if (!port.test(completions.back())) return false;
    for (; !completions.empty(); completions.pop_back()) {
      if (!port.peek(completions.back())) return false;
      port.release(completions.back());
    }
  }
  wait();
  return true;
}

}  // namespace tutti::mpi
