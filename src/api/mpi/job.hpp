#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/mpi/group_cache.hpp"
#include "kernel/port.hpp"

namespace tutti::exec {
class Executor;
}

namespace tutti::trace {
class Announcer;
}

namespace tutti::mpi {

struct CollectiveCall;
struct Occasion;

// A call that a warning speaks of. Its address comes from Job::portable.
struct Culprit {
  kernel::Rank rank = 0;
  kernel::CallSite site;
};

// What becomes of data whose types or counts differ between sender and receiver.
enum class Mismatches : std::uint8_t { error, warning, ignore };
inline constexpr std::string_view mismatch_advice = "; --type-mismatch warning lets this pass";

// The ranks of one MPI_COMM_WORLD. The kernel numbers those of all worlds in one sequence.
struct World {
  kernel::Rank first = 0;
  int size = 0;
  kernel::ContextId context = kernel::world_context;

  // If they were spawned: by which rank, and the port at which it awaits them.
  kernel::Rank parent = kernel::unknown_rank;
  std::uint32_t port = 0;
};

// One program of a new world.
struct Application {
  std::string path;
  std::vector<std::string> arguments;  // from the program's own name on
  std::string directory;
  int ranks = 0;
};

// What the ranks of one operating-system process have in common. Whoever runs them supplies the
// hosts and the ways to end the run.
class Job {
 public:
  Job(const World& world, kernel::Port& port, exec::Executor* executor)
      : port_(port),
        executor_(executor),
        world_(world),
        world_group_(Group::progression(world.first, world.size)) {}
  virtual ~Job() = default;

  kernel::Port& port() const { return port_; }
  exec::Executor& executor() const { return *executor_; }
  const World& world() const { return world_; }
  const Ref<const Group>& world_group() const { return world_group_; }
  GroupCache& groups() { return groups_; }

  // No rank of any world has a higher number: by the end of the run, and so far.
  virtual int most_ranks() const { return world_.size; }
  virtual int ranks_so_far() { return world_.size; }

  // How many ranks can run at once on cores of their own, or have been started at first.
  virtual int universe_size() const { return world_.size; }

  // Starts a world, and gives its first rank. Throws Error.
  virtual kernel::Rank spawn(const World& world, std::span<const Application> commands);

  // Ranks on one host have the same index, which is not negative.
  virtual std::int32_t host_index(kernel::Rank rank) const = 0;
  virtual std::string host_name(kernel::Rank rank) const = 0;

  // The socket, memory domain and last cache of the rank's core, as numbers within its host.
  virtual std::array<int, 3> place_in_host(kernel::Rank /*rank*/) const { return {}; }

  // Then MPI takes buffers in their memory.
  virtual bool has_gpus() const { return false; }

  // Which of the job's programs the rank runs.
  virtual int app_number(kernel::Rank /*rank*/) const { return 0; }

  // Zeroed memory that `sharers` ranks all reach with loads and stores. Each asks once, with the
  // same arguments, and no key is used twice. It starts on a page if it is as large as one. Null if
  // there is no room; `bytes` is not 0.
  virtual std::shared_ptr<std::byte> share_memory(std::uint64_t key, std::uint64_t bytes,
                                                  int sharers) = 0;

  // Numbers that all ranks have in common, wherever they run. Each starts as 0.
  virtual std::int64_t shared_number(std::uint64_t key) = 0;
  virtual void set_shared_number(std::uint64_t key, std::int64_t value) = 0;

  // Every parameter of the model, with its value.
  virtual std::vector<std::pair<std::string, std::string>> parameters() const { return {}; }

  // The running rank has called MPI_Abort. It does not return.
  virtual void abort(int code) = 0;

  // The running rank has met a fatal error: "rank 1: MPI_Send: ...". It does not return.
  virtual void fail(std::string_view message) = 0;

  // The running rank has done something wrong, and goes on.
  virtual void warn(std::string_view /*message*/) {}

  // The same for a mistake of several calls, or of an earlier one.
  virtual void warn_of(std::string_view /*message*/, std::span<const Culprit> /*calls*/) {}

  // An address of the running rank's code, in a form that means the same to every rank.
  virtual kernel::Address portable(kernel::Address code) { return code; }

  // Whether the address is in memory whose content means nothing, or that ranks have in common.
  virtual bool is_folded(kernel::Address /*data*/) const { return false; }

  // The running rank starts MPI, or a collective, or gives a communicator a name.
  virtual void rank_starts(kernel::Rank /*rank*/) {}
  virtual void collective_starts(const CollectiveCall& /*call*/) {}
  virtual void communicator_named(kernel::ContextId /*context*/, std::string_view /*name*/) {}

  // A collective gives the running rank an error.
  virtual void collective_fails(const Occasion& /*occasion*/) {}

  // Whether to make the checks that cost time and memory.
  bool is_strict() const { return is_strict_; }
  void set_strict(bool is_strict) { is_strict_ = is_strict; }

  // Null unless a trace is being recorded.
  trace::Announcer* announcer() const { return announcer_; }
  void set_announcer(trace::Announcer& announcer) { announcer_ = &announcer; }

  Mismatches mismatches() const { return mismatches_; }
  void set_mismatches(Mismatches mismatches) { mismatches_ = mismatches; }

 private:
  kernel::Port& port_;
  exec::Executor* executor_;
  World world_;
  Ref<const Group> world_group_;
  trace::Announcer* announcer_ = nullptr;
  GroupCache groups_;
  Mismatches mismatches_ = Mismatches::error;
  bool is_strict_ = false;
};

}  // namespace tutti::mpi
