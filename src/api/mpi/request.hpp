#pragma once

#include <cstdint>
#include <forward_list>
#include <string>

#include "api/mpi/communicator.hpp"
#include "api/mpi/misuse/loan.hpp"
#include "api/mpi/ref.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

// How an operation ended. The default is MPI's empty status.
struct Status {
  int source = kernel::any_source;
  int tag = kernel::any_tag;
  std::uint64_t bytes = 0;   // as received
  std::uint64_t excess = 0;  // that did not fit
  bool cancelled = false;

  // The types that were sent and expected, if they disagree. A byte is enough to name each.
  std::uint8_t sent_as = 0;
  std::uint8_t expected_as = 0;

  std::string describe_mismatch() const;

  // Fails if the message was cut short, or has the wrong types.
  void check() const {
    if (excess > 0 || sent_as != 0) refuse();
  }

 private:
  [[noreturn]] void refuse() const;
};

// An operation that a program starts and later completes.
//
// A subclass calls `await(id)` or `complete_now()` when its operation begins: in `begin` if it is
// persistent, otherwise when it is made. The wait and test functions then release the kernel's
// request and call `on_complete`. If the program frees a pending request, it is kept until then.
class Request : public Object {
 public:
  enum class State : std::uint8_t {
    inactive,
    pending,   // the kernel has a request for it
    complete,  // but the program has not been told
  };

  Communicator& communicator() const { return *comm_; }
  bool persistent() const { return persistent_; }
  State state() const { return state_; }
  bool active() const { return state_ != State::inactive; }
  bool pending() const { return state_ == State::pending; }
  kernel::RequestId id() const { return id_; }

  // MPI_Start.
  void start();

  // MPI_Cancel. By default it is an error.
  virtual void cancel();

  // Whether MPI_Finalize waits for it if the program has freed it.
  virtual bool sends() const { return false; }

  // A send that was complete as soon as it was posted, so that there is nothing to look for.
  bool detached() const { return detached_; }

  // One whose work the program does itself, and whose status only the bindings can get.
  bool generalized() const { return generalized_; }

  // For the wait and test functions, once the kernel's request is released.
  void complete(const kernel::Outcome& outcome) {
    state_ = State::complete;
    if (!loans_.empty()) [[unlikely]]
      end_loans();
    on_complete(outcome);
  }

  // Releases the kernel's request and completes this one, if it can be done without waiting.
  bool collect();

  // Of a complete request. It may throw an Error.
  virtual Status status() { return {}; }

  // The program has been told that it is complete.
  void retire() { state_ = State::inactive; }

  // The program has freed it, and may learn in other ways that its buffers are free.
  void forget_loans() { loans_.clear(); }

 protected:
  Request(Communicator& comm, bool persistent) : comm_(comm), persistent_(persistent) {}

  void await(kernel::RequestId id, bool detached = false) {
    detached_ = detached;
    id_ = id;
    state_ = State::pending;
  }
  void set_persistent() { persistent_ = true; }
  void set_generalized() { generalized_ = true; }
  void complete_now() { state_ = State::complete; }

  // In a strict run. The loan ends just before `on_complete`.
  Loan& borrow(const Buffers& buffers);

  // For an operation that writes to its buffer before then.
  void accept_writes();

 private:
  void end_loans();

  virtual void begin() {}

  // Runs in the request's own rank. It must neither wait nor throw.
  virtual void on_complete(const kernel::Outcome& /*outcome*/) {}

  Ref<Communicator> comm_;
  std::forward_list<Loan> loans_;
  kernel::RequestId id_{};
  State state_ = State::inactive;
  bool detached_ = false;
  bool generalized_ = false;
  bool persistent_;
};

}  // namespace tutti::mpi
