// What programs built for MPICH refer to, besides the functions of the table.

#include <fmt/core.h>
#include <mpi.h>

#include "api/abi/call.hpp"

namespace {

// Only their addresses matter.
int unweighted;
int no_weights;
MPI_Fint ignored_statuses[2][MPI_F_STATUS_SIZE];
MPI_F08_status ignored_f08_statuses[2];
char all_pvar_handles;

void refuse_cxx_callback(const char* function) {
  tutti::abi::job().fail(fmt::format("rank {}: {} is not implemented: use MPI's C interface for it",
                                     tutti::abi::process().rank(), function));
}

}  // namespace

int* const MPI_UNWEIGHTED = &unweighted;
int* const MPI_WEIGHTS_EMPTY = &no_weights;
MPI_Fint* MPI_F_STATUS_IGNORE = ignored_statuses[0];
MPI_Fint* MPI_F_STATUSES_IGNORE = ignored_statuses[1];
MPI_F08_status* MPI_F08_STATUS_IGNORE = &ignored_f08_statuses[0];
MPI_F08_status* MPI_F08_STATUSES_IGNORE = &ignored_f08_statuses[1];
MPI_T_pvar_handle const MPI_T_PVAR_ALL_HANDLES =
    reinterpret_cast<MPI_T_pvar_handle>(&all_pvar_handles);

int MPIR_Dup_fn(MPI_Comm /*owner*/, int /*keyval*/, void* /*state*/, void* value, void* copy,
                int* keep) {
  *static_cast<void**>(copy) = value;
  *keep = 1;
  return MPI_SUCCESS;
}

// MPICH's library of C++ bindings calls the C functions, and these for callbacks written in C++.
#pragma GCC visibility push(default)
extern "C" {

void MPII_Op_set_cxx() {
  refuse_cxx_callback("MPI::Op::Init");
}

void MPII_Errhandler_set_cxx() {
  refuse_cxx_callback("MPI::Comm::Create_errhandler");
}

void MPII_Keyval_set_proxy() {
  refuse_cxx_callback("Create_keyval of the C++ bindings");
}
}
#pragma GCC visibility pop
