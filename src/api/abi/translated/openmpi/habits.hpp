#pragma once

// What Open MPI does in its own way.

#include "translated/arguments.hpp"

#pragma GCC visibility push(default)
extern "C" {

// The common blocks whose addresses Fortran passes for MPI_IN_PLACE and its like.
extern int mpi_fortran_bottom_;
extern int mpi_fortran_in_place_;
extern int mpi_fortran_errcodes_ignore_;
extern int mpi_fortran_unweighted_;
extern int mpi_fortran_weights_empty_;
extern MPI_Status mpi_fortran_status_ignore_;
extern MPI_Status mpi_fortran_statuses_ignore_;

// MPI::ERRORS_THROW_EXCEPTIONS
extern char ompi_mpi_errors_throw_exceptions[1024];
}
#pragma GCC visibility pop

namespace tutti::translated {

// C code that is handed a Fortran status compares it with MPI_F_STATUS_IGNORE.
void tell_c_of_ignored_statuses();

int copy_status(const void* from, void* to);

// As libmpi is to see it.
int reduced_type(MPI_Datatype type, MPI_Op op);

// For a count of failures.
int give_none(MPI_Comm comm, int* count);

// From OMPI_COMM_TYPE_HWTHREAD to OMPI_COMM_TYPE_CLUSTER.
bool is_level(int split_type);
int split_by_level(MPI_Comm comm, int level, int key, MPI_Comm* part);

// Calls the function of libmpi_cxx that throws an MPI::Exception.
void throw_in_cxx(int* code);

template <class Owner>
int set_handler(const Target& target, Owner owner, MPI_Errhandler handler,
                int (*create)(void (*)(Owner*, int*, ...), MPI_Errhandler*)) {
  if ((std::intptr_t)handler != reinterpret_cast<std::intptr_t>(ompi_mpi_errors_throw_exceptions))
    return call(target, inner(owner), inner(handler));
  struct Thrower {
    static void handle(Owner* /*blamed*/, int* code, ...) { throw_in_cxx(code); }
  };
  create(Thrower::handle, &handler);
  const int code = call(target, inner(owner), inner(handler));
  PMPI_Errhandler_free(&handler);
  return code;
}

}  // namespace tutti::translated
