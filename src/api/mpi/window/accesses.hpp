#pragma once

// Each function checks the arguments of a one-sided call and makes it ready. Nothing is sent until
// the result is handed to perform or start.

#include <cstdint>

#include "api/mpi/op/op.hpp"
#include "api/mpi/request.hpp"
#include "api/mpi/window/window.hpp"

namespace tutti::mpi {

// Elements in the calling rank's memory.
template <class Pointer>
struct Local {
  Pointer buffer;
  std::int64_t count;
  const Datatype& type;
};

// Elements in a window. The rank may be proc_null.
struct Remote {
  int rank;
  std::int64_t displacement;
  std::int64_t count;
  const Datatype& type;
};

inline bool is_no_op(const Op& op) {
  return &op == &Op::of(BuiltinOp::no_op);
}

// The plain call, and the one that gives a request.
void perform(Window& window, RemoteCall call);
Ref<Request> start(Window& window, RemoteCall call);

RemoteCall put(const Local<const void*>& origin, const Remote& target);
RemoteCall get(const Local<void*>& origin, const Remote& target);
RemoteCall accumulate(const Local<const void*>& origin, const Remote& target, const Op& op);

// With MPI_NO_OP, `origin` is ignored.
RemoteCall get_accumulate(const Local<const void*>& origin, const Local<void*>& result,
                          const Remote& target, const Op& op);

RemoteCall compare_and_swap(const void* desired, const void* expected, void* result,
                            const Remote& target);

}  // namespace tutti::mpi
