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

// What the ranks of one operating-system process have in common. Whoever runs them supplies the
// hosts and the ways to end the run.
class Job {
 public:
  Job(int size, kernel::Port& port, exec::Executor* executor)
      : port_(port), executor_(executor), world_(Group::progression(0, size)) {}
  virtual ~Job() = default;

  int size() const { return world_->size(); }
  kernel::Port& port() const { return port_; }
  exec::Executor& executor() const { return *executor_; }
  const Ref<const Group>& world() const { return world_; }
  GroupCache& groups() { return groups_; }

  // Ranks on one host have the same index, which is not negative.
  virtual std::int32_t host_index(kernel::Rank rank) const = 0;
  virtual std::string host_name(kernel::Rank rank) const = 0;

  // The socket, memory domain and last cache of the rank's core, as numbers within its host.
  virtual std::array<int, 3> place_in_host(kernel::Rank /*rank*/) const { return {}; }

  // Which of the job's programs the rank runs.
  virtual int app_number(kernel::Rank /*rank*/) const { return 0; }

  // Zeroed memory that `sharers` ranks all reach with loads and stores. Each asks once, with the
  // same arguments, and no key is used twice. It starts on a page if it is as large as one. Null if
  // there is no room; `bytes` is not 0.
  virtual std::shared_ptr<std::byte> share_memory(std::uint64_t key, std::uint64_t bytes,
                                                  int sharers) = 0;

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
  Ref<const Group> world_;
  trace::Announcer* announcer_ = nullptr;
  GroupCache groups_;
  Mismatches mismatches_ = Mismatches::error;
  bool is_strict_ = false;
};

}  // namespace tutti::mpi
