#pragma once

// A session, window or file keeps its handler in a communicator of its own, which has its handle.

#include <mpi.h>

#include <cstdint>
#include <functional>

#include "api/abi/arguments.hpp"
#include "api/mpi/error_handler.hpp"

namespace tutti::abi {

enum class HandlerUse : std::uint8_t { communicator, file, session, window };

// It takes the handle of what is blamed, and the error's code.
using HandlerCall = std::function<void(int, int&)>;

MPI_Errhandler create_error_handler(HandlerCall call, HandlerUse use);
MPI_Errhandler create_error_handler(MPI_Comm_errhandler_function* function, HandlerUse use);
const mpi::ErrorHandler& to_error_handler(MPI_Errhandler handle, HandlerUse use);

// Its handle, which the program must free once more. Null is the default handler.
MPI_Errhandler share_error_handler(const mpi::ErrorHandler* handler);
void free_error_handler(MPI_Errhandler& handle);

void call_error_handler(mpi::Communicator& comm, int code);

// Does the work, whose errors go to the handler of `comm`.
auto blaming(mpi::Communicator& comm, auto work) {
  try {
    return work();
  } catch (const mpi::Error& error) {
    throw CodedError(value_of(error.error_class()), error.what(), mpi::Ref(comm));
  }
}

}  // namespace tutti::abi
