// What programs built for Open MPI refer to, besides the functions and handles of the table.

#include "translated/callbacks.hpp"
#include "translated/openmpi/habits.hpp"

using tutti::translated::call;

#pragma GCC visibility push(default)
extern "C" {

int mpi_fortran_bottom_;
int mpi_fortran_in_place_;
int mpi_fortran_errcodes_ignore_;
int mpi_fortran_unweighted_;
int mpi_fortran_weights_empty_;
char mpi_fortran_argv_null_;
char mpi_fortran_argvs_null_;
MPI_Status mpi_fortran_status_ignore_;
MPI_Status mpi_fortran_statuses_ignore_;

int OMPI_C_MPI_COMM_DUP_FN(MPI_Comm /*owner*/, int /*keyval*/, void* /*state*/, void* value,
                           void* copy, int* keep) {
  *static_cast<void**>(copy) = value;
  *keep = 1;
  return MPI_SUCCESS;
}

int OMPI_C_MPI_COMM_NULL_COPY_FN(MPI_Comm /*owner*/, int /*keyval*/, void* /*state*/,
                                 void* /*value*/, void* /*copy*/, int* keep) {
  *keep = 0;
  return MPI_SUCCESS;
}

int OMPI_C_MPI_COMM_NULL_DELETE_FN(MPI_Comm /*owner*/, int /*keyval*/, void* /*value*/,
                                   void* /*state*/) {
  return MPI_SUCCESS;
}

[[gnu::alias("OMPI_C_MPI_COMM_DUP_FN")]] MPI_Copy_function OMPI_C_MPI_DUP_FN,
    OMPI_C_MPI_TYPE_DUP_FN, OMPI_C_MPI_WIN_DUP_FN;
[[gnu::alias("OMPI_C_MPI_COMM_NULL_COPY_FN")]] MPI_Copy_function OMPI_C_MPI_NULL_COPY_FN,
    OMPI_C_MPI_TYPE_NULL_COPY_FN, OMPI_C_MPI_WIN_NULL_COPY_FN;
[[gnu::alias("OMPI_C_MPI_COMM_NULL_DELETE_FN")]] MPI_Delete_function OMPI_C_MPI_NULL_DELETE_FN,
    OMPI_C_MPI_TYPE_NULL_DELETE_FN, OMPI_C_MPI_WIN_NULL_DELETE_FN;

int OMPI_Affinity_str() {
  return MPI_ERR_UNSUPPORTED_OPERATION;
}

// Datatypes that Tutti lacks.
char ompi_mpi_c_complex[512], ompi_mpi_ldblcplex[512], ompi_mpi_c_short_float_complex[512],
    ompi_mpi_cxx_sfltcplex[512], ompi_mpi_unavailable[512];

// Open MPI's own library of C++ bindings calls the C functions, and needs these too.
char ompi_mpi_errors_throw_exceptions[1024];
char ompi_errcodes_intern[120], ompi_registered_datareps[120];
int ompi_errcode_intern_lastused;

void ompi_op_set_cxx_callback(MPI_Op /*op*/, void* function) {
  tutti::translated::extend_latest_op(function);
}

// These end the run, as they do for MPICH's C++ bindings.

void ompi_errhandler_create() {
  call("MPII_Errhandler_set_cxx");
}

void ompi_errhandler_invoke() {
  call("MPII_Errhandler_set_cxx");
}

void ompi_attr_create_keyval() {
  call("MPII_Keyval_set_proxy");
}
}
#pragma GCC visibility pop
