#include "fortran/sentinels.hpp"

#include "translated/openmpi/habits.hpp"

namespace tutti::fortran {

const int keyval_offset = 0;

void* buffer_at(void* address) {
  if (address == &mpi_fortran_in_place_) return MPI_IN_PLACE;
  return address == &mpi_fortran_bottom_ ? MPI_BOTTOM : address;
}

MPI_Status* status_at(MPI_Status* address) {
  const bool ignored =
      address == &mpi_fortran_status_ignore_ || address == &mpi_fortran_statuses_ignore_;
  return ignored ? MPI_STATUS_IGNORE : address;
}

int* weights_at(int* address) {
  if (address == &mpi_fortran_unweighted_) return MPI_UNWEIGHTED;
  return address == &mpi_fortran_weights_empty_ ? MPI_WEIGHTS_EMPTY : address;
}

int* errcodes_at(int* address) {
  return address == &mpi_fortran_errcodes_ignore_ ? MPI_ERRCODES_IGNORE : address;
}

}  // namespace tutti::fortran
