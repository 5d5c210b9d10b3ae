#include "translated/callbacks.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/interned.hpp"

namespace tutti::translated {
namespace {

struct OpCall {
  Function function;
  void* fifth_argument = nullptr;
};

thread_local OpCall* latest_op = nullptr;

template <class Count>
void call_op(char* in, char* inout, MPI_Count count, int type, const OpCall* op) {
  constexpr MPI_Count most = std::numeric_limits<Count>::max();
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  if (count > most) call("PMPI_Type_get_extent", type, &lower_bound, &extent);
  for (MPI_Count done = 0; done < count; done += std::min(count - done, most)) {
    auto length = static_cast<Count>(std::min(count - done, most));
    auto datatype = outer<MPI_Datatype>(type);
    reinterpret_cast<void (*)(void*, void*, Count*, MPI_Datatype*, void*)>(op->function)(
        in + done * extent, inout + done * extent, &length, &datatype, op->fifth_argument);
  }
}

template <class Count>
int create_op_for(Function function, int commute, MPI_Op* op) {
  static constinit const Target create("PMPIX_Op_create_x");
  const auto destroy = +[](OpCall* ended) { delete ended; };
  latest_op = new OpCall{function};
  return call(create, function ? call_op<Count> : nullptr, destroy, commute, latest_op,
              Handles(op, 1).get());
}

}  // namespace

bool Closure::operator<(const Closure& other) const {
  return std::memcmp(this, &other, sizeof(Closure)) < 0;
}

void* keep(const Closure& closure) {
  return Interned<Closure>::address_of(closure);
}

int create_op(MPI_User_function* function, int commute, MPI_Op* op) {
  return create_op_for<int>(reinterpret_cast<Function>(function), commute, op);
}

int create_op(MPI_User_function_c* function, int commute, MPI_Op* op) {
  return create_op_for<MPI_Count>(reinterpret_cast<Function>(function), commute, op);
}

void extend_latest_op(void* argument) {
  latest_op->fifth_argument = argument;
}

}  // namespace tutti::translated
