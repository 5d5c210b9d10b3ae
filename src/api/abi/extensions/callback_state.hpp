#pragma once

// Ops and error handlers whose functions are given a pointer of the program's.

#include <mpi.h>

#include <memory>

#include "api/abi/error_handlers.hpp"
#include "api/abi/files.hpp"
#include "api/mpi/op/op.hpp"

namespace tutti::abi {

// The destructor, if there is one, is called when the op or the handler ends.
inline std::shared_ptr<void> own_state(void* state, MPIX_Destructor_function* destructor) {
  return {state, [destructor](void* ended) {
            if (destructor) destructor(ended);
          }};
}

inline mpi::UserFunction function_with_state(MPIX_User_function_x* function,
                                             MPIX_Destructor_function* destructor, void* state) {
  required(function, "user_fn_x");
  const auto call = [function, owned = own_state(state, destructor)](
                        void* in, void* inout, std::int64_t count, MPI_Datatype type) {
    function(in, inout, count, type, owned.get());
  };
  return {call, INT64_MAX};
}

// The function gets a fourth argument, through which the libraries of the other ABIs let a handler
// change the code that the failed call returns.
template <class Owner>
MPI_Errhandler handler_with_state(void (*function)(Owner, int, void*),
                                  MPIX_Destructor_function* destructor, void* state,
                                  HandlerUse use) {
  required(function, "errhandler_fn_x");
  const auto extended =
      reinterpret_cast<void (*)(Owner, int, void*, int*)>(reinterpret_cast<void (*)()>(function));
  const auto call = [extended, owned = own_state(state, destructor)](int owner, int& code) {
    if constexpr (std::is_same_v<Owner, MPI_File>)
      extended(file_of_number(owner), code, owned.get(), &code);
    else
      extended(owner, code, owned.get(), &code);
  };
  return create_error_handler(call, use);
}

}  // namespace tutti::abi
