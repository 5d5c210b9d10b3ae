#include "fortran/callbacks.hpp"

#include <cstring>

#include "base/interned.hpp"

#pragma GCC visibility push(default)
extern "C" {
void null_converter() asm("mpi_conversion_fn_null_");
void f08_null_converter() asm("__mpi_f08_callbacks_MOD_mpi_conversion_fn_null");
void f08_large_null_converter() asm("__mpi_f08_callbacks_MOD_mpi_conversion_fn_null_c");
}
#pragma GCC visibility pop

namespace tutti::fortran {
namespace {

MPI_Aint* variable_of(void* closure) {
  return reinterpret_cast<MPI_Aint*>(state_of(closure));
}

}  // namespace

bool Closure::operator<(const Closure& other) const {
  return std::memcmp(this, &other, sizeof(Closure)) < 0;
}

void* keep(const Closure& closure) {
  return Interned<Closure>::address_of(closure);
}

int query_request(void* closure, MPI_Status* status) {
  return call_back(closure, 0, variable_of(closure), status);
}

int free_request(void* closure) {
  return call_back(closure, 1, variable_of(closure));
}

int cancel_request(void* closure, int complete) {
  int logical = complete != 0 ? 1 : 0;
  return call_back(closure, 2, variable_of(closure), &logical);
}

bool is_null_converter(Procedure callback) {
  return callback == null_converter || callback == f08_null_converter ||
         callback == f08_large_null_converter;
}

int find_extent(MPI_Datatype datatype, MPI_Aint* extent, void* closure) {
  MPI_Aint state = state_of(closure);
  return call_back(closure, 2, &datatype, extent, &state);
}

}  // namespace tutti::fortran
