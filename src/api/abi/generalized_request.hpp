#pragma once

#include <mpi.h>

#include "api/abi/status.hpp"
#include "api/mpi/request.hpp"

namespace tutti::abi {

// A request for work that the program does itself. A callback that fails throws a CodedError.
class GeneralizedRequest final : public mpi::Request {
 public:
  struct Callbacks {
    MPI_Grequest_query_function* query;
    MPI_Grequest_free_function* free;
    MPI_Grequest_cancel_function* cancel;
    void* state;
  };

  explicit GeneralizedRequest(const Callbacks& callbacks);

  // MPI_Grequest_complete.
  void finish();
  bool finished() const { return finished_; }

  // Whether the program has called MPI_Request_free.
  bool abandoned() const { return abandoned_; }
  void abandon() { abandoned_ = true; }

  void cancel() override;
  void query(StatusOut status) const;

  // These are its last callbacks.
  void query_and_free(StatusOut status) const;
  void free();

 private:
  int call_query(StatusOut status) const;
  int call_free() const;

  Callbacks callbacks_;
  bool finished_ = false;
  bool abandoned_ = false;
};

}  // namespace tutti::abi
