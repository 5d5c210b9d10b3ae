#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/prefetch.hpp"
#include "base/time.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::kernel {

// One rank's part in a call of a collective. The first three fields tell the call from all others.
struct CollectivePart {
  ContextId context = 0;
  std::int32_t sequence = 0;
  Rank first_member = 0;
  std::int32_t place = 0;  // among the members
  std::int32_t size = 0;
  std::uint64_t bytes = 0;  // only the first member tells
};

// A rank's only way to the kernel. Every call acts for the rank that is running; those that wait
// let other ranks run meanwhile.
class Port {
 public:
  virtual ~Port() = default;

  // Around each MPI call that uses the port. Entering charges the computation since the last call.
  virtual void enter(CallSite site) = 0;
  virtual void leave() = 0;

  // The data stay in place, untouched, until the request is released. A send that is complete but
  // not yet received is copied then.
  virtual RequestId post(const Send& send) = 0;
  virtual RequestId post(const Receive& receive) = 0;

  // A request for work that the rank does itself, such as a non-blocking collective.
  virtual RequestId open() = 0;
  virtual void close(RequestId request) = 0;

  // Waits for all, gives their outcomes (unless `outcomes` is empty) and releases them.
  virtual void finish(std::span<const RequestId> requests, std::span<Outcome> outcomes) = 0;

  // Waits for one, and gives its index. It is not released.
  virtual std::size_t wait_any(std::span<const RequestId> requests) = 0;

  // Polls: each costs simulated time, then looks. Nothing is released.
  virtual bool test(RequestId request) = 0;
  virtual std::optional<std::size_t> test_any(std::span<const RequestId> requests) = 0;
  virtual std::optional<Outcome> test_probe(Envelope envelope) = 0;
  virtual Outcome probe(Envelope envelope) = 0;

  // The outcome if the request is complete. It costs no time, so a program must not spin on it.
  virtual std::optional<Outcome> peek(RequestId request) = 0;

  // Completes the request as cancelled, unless it has been matched.
  virtual void cancel(RequestId request) = 0;

  // Gives the request up. If it is pending, it still runs to its end.
  virtual void release(RequestId request) = 0;

  // Once all the requests are complete, the rank is handed `token` (see ProgressTask), even while
  // it waits for something else or computes. Returns false, and watches nothing, if they are
  // complete now.
  virtual bool watch(std::span<const RequestId> requests, Token token) = 0;

  // Reading the clock costs a little time, so that a loop on it ends.
  virtual sim::Time read_clock() = 0;
  virtual void sleep(sim::Time duration) = 0;

  // Unlike a sleep, it needs one of the host's cores.
  virtual void compute(Work work) = 0;

  // Tells the kernel's observers what only the rank knows, of these requests if it names any.
  virtual void annotate(std::span<const char> note, std::span<const RequestId> requests) = 0;

  // Whether an observer accounts for the ranks' time. Only then are these notes to be made.
  bool is_timed() const { return is_timed_; }
  void set_timed(bool is_timed) { is_timed_ = is_timed; }
  virtual void note_control(int /*level*/, std::string_view /*name*/) {}

  // It is about the next request that is opened. Only the first member gives the name:
  // COLLECTIVE=ALGORITHM[,KEY=VALUE...].
  virtual void note_collective(const CollectivePart& /*part*/, std::string_view /*name*/) {}

  // Does not wait: if that costs time, it delays what the rank does next.
  virtual void charge(Handling handling) = 0;

  // The first of a pair of contexts that nobody has used.
  virtual ContextId new_context() = 0;

  // One list of ranks for many readers. It is kept until each of them has dropped it; ids are not
  // used twice.
  virtual GroupId share_group(std::span<const Rank> members, std::int32_t readers) = 0;
  virtual std::int32_t group_size(GroupId group) = 0;
  virtual void read_group(GroupId group, std::span<Rank> members) = 0;
  virtual void drop_group(GroupId group) = 0;

 private:
  bool is_timed_ = false;
};

// Work that a rank does between its program's steps. Its token is its address in the rank.
class ProgressTask {
 public:
  virtual ~ProgressTask() = default;

  // Must not wait.
  virtual void resume() = 0;

  // If not, a host may resume it without switching to the rank.
  virtual bool runs_program_code() const { return true; }

  // Its turn is about to come.
  virtual void prefetch() const {}
  static void prefetch_around(Token token) {
    constexpr std::size_t reach = 224;
    prefetch_bytes(reinterpret_cast<const void*>(token - reach), reach + reach / 2);
  }

  Token token() { return reinterpret_cast<Token>(this); }
  static ProgressTask& from(Token token) {
    return *reinterpret_cast<ProgressTask*>(token & ~gpu_mark);
  }

  // For work of a GPU, which goes on while its rank is outside MPI.
  Token gpu_token() { return token() | gpu_mark; }
  static bool is_on_gpu(Token token) { return (token & gpu_mark) != 0; }

 private:
  static constexpr Token gpu_mark = 1;
};

}  // namespace tutti::kernel
