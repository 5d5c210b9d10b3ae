#pragma once

#include <optional>

#include "coll/chooser.hpp"
#include "deploy/operand.hpp"
#include "deploy/real_strand.hpp"
#include "deploy/reduction.hpp"

namespace tutti::deploy {

// One rank's collective on the real library. It runs once or, if persistent, again and again.
class Operation {
 public:
  // `self` is a private copy of MPI_COMM_SELF. The plan and the pool must outlive it.
  Operation(Arrangement&& arrangement, Handle op, const coll::Plan& plan, Communicator& comm,
            std::shared_ptr<Channel> channel, Handle self, BlockPool& pool);

  const coll::Plan& plan() const { return plan_; }
  const Communicator& communicator() const { return *comm_; }

  // The derived datatypes that it needs after the call that made it.
  std::vector<Handle> derived_types() const;

  void start();

  // Goes on as far as it can without waiting. True at its end.
  bool advance();

  // The library's code for the run that has ended.
  int error() const { return error_; }

 private:
  void finish();

  coll::Call call_;
  Output use_;
  Operand input_;
  Operand output_;
  Handle reduced_type_;  // if it is derived
  std::optional<Reduction> reduction_;
  const coll::Plan& plan_;
  std::shared_ptr<Communicator> comm_;
  std::shared_ptr<Channel> channel_;
  Handle self_;
  BlockPool& pool_;
  std::uint64_t sequence_ = 0;
  int error_ = real.MPI_SUCCESS;
  std::optional<Run> run_;
  std::optional<RealStrand> strand_;
};

}  // namespace tutti::deploy
