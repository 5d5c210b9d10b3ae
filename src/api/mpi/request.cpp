#include "api/mpi/request.hpp"

#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {

std::string Status::describe_mismatch() const {
  return fmt::format("type mismatch: rank {} sent {} with tag {}, but the receive is of {}{}",
                     source, name_of_signature(sent_as), tag,
                     sent_as == expected_as ? "other " : "", name_of_signature(expected_as));
}

void Status::refuse() const {
  if (excess == 0)
    throw Error(ErrorClass::type, describe_mismatch() + std::string(mismatch_advice));
  fail(ErrorClass::truncate,
       "message truncated: rank {} sent {} bytes with tag {}, but the receive has room for {}",
       source, bytes + excess, tag, bytes);
}

void Request::start() {
  if (!persistent_) {
    fail(ErrorClass::request, "the request is not persistent: make it with an _init function");
  }
  if (active()) fail(ErrorClass::request, "the request is still active: wait for it first");
  begin();
}

bool Request::collect() {
  kernel::Port& port = comm_->process().port();
  const std::optional<kernel::Outcome> outcome = port.peek(id_);
  if (!outcome) return false;
  port.release(id_);
  complete(*outcome);
  return true;
}

Loan& Request::borrow(const Buffers& buffers) {
  return loans_.emplace_front(comm_->process(), buffers);
}

void Request::accept_writes() {
  for (Loan& loan : loans_)
    loan.accept_writes();
}

void Request::end_loans() {
  for (const Loan& loan : loans_)
    loan.check_unchanged();
  loans_.clear();
}

void Request::cancel() {
  fail(ErrorClass::request, "only sends and receives can be cancelled");
}

}  // namespace tutti::mpi
