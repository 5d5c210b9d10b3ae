#pragma once

#include "api/mpi/communicator.hpp"
#include "api/mpi/ref.hpp"

namespace tutti::mpi {

// What happens when a call fails. Only the bindings know the codes, so they make the handlers.
class ErrorHandler : public Object {
 public:
  virtual bool is_fatal() const = 0;

  // As in MPICH, it may change the code that the call returns.
  virtual void call(Communicator& comm, int& code) const = 0;
};

}  // namespace tutti::mpi
