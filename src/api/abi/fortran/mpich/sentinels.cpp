// They are defined in src/api/abi/table/fortran: in common blocks, and once more for mpi_f08.

#include "fortran/sentinels.hpp"

#pragma GCC visibility push(default)
extern "C" {

struct MpiPriv1 {
  int bottom;
  int in_place;
  MPI_Status status_ignore;
};

struct MpiPriv2 {
  MPI_Status statuses_ignore;
  int errcodes_ignore;
};

extern MpiPriv1 mpipriv1_;
extern MpiPriv2 mpipriv2_;
extern int unweighted asm("mpifcmb5_");
extern int weights_empty asm("mpifcmb9_");
extern int buffer_automatic asm("mpifcmba_");

extern int f08_bottom asm("MPIR_F08_MPI_BOTTOM");
extern int f08_in_place asm("MPIR_F08_MPI_IN_PLACE");
extern int f08_buffer_automatic asm("MPIR_F08_MPI_BUFFER_AUTOMATIC");
int mpichs_buffer_automatic asm("__mpi_f08_link_constants_MOD_mpi_buffer_automatic");
extern MPI_Status f08_status_ignore asm("MPIR_F08_MPI_STATUS_IGNORE_OBJ");
extern MPI_Status f08_statuses_ignore asm("MPIR_F08_MPI_STATUSES_IGNORE_OBJ");
extern int f08_errcodes_ignore asm("__mpi_f08_link_constants_MOD_mpi_errcodes_ignore");
extern int f08_unweighted asm("__mpi_f08_link_constants_MOD_mpi_unweighted");
extern int f08_weights_empty asm("__mpi_f08_link_constants_MOD_mpi_weights_empty");
}
#pragma GCC visibility pop

namespace tutti::fortran {
namespace {

// C code that is handed a Fortran status compares it with these.
[[gnu::constructor]] void tell_c_of_ignored_statuses() {
  MPI_F_STATUS_IGNORE = reinterpret_cast<MPI_Fint*>(&mpipriv1_.status_ignore);
  MPI_F_STATUSES_IGNORE = reinterpret_cast<MPI_Fint*>(&mpipriv2_.statuses_ignore);
  MPI_F08_STATUS_IGNORE = reinterpret_cast<MPI_F08_status*>(&f08_status_ignore);
  MPI_F08_STATUSES_IGNORE = reinterpret_cast<MPI_F08_status*>(&f08_statuses_ignore);
}

}  // namespace

const int keyval_offset = 1;

void* buffer_at(void* address) {
  if (address == &mpipriv1_.in_place || address == &f08_in_place) return MPI_IN_PLACE;
  if (address == &mpipriv1_.bottom || address == &f08_bottom) return MPI_BOTTOM;
  if (address == &buffer_automatic || address == &f08_buffer_automatic ||
      address == &mpichs_buffer_automatic)
    return MPI_BUFFER_AUTOMATIC;
  return address;
}

MPI_Status* status_at(MPI_Status* address) {
  const bool ignored = address == &mpipriv1_.status_ignore || address == &f08_status_ignore ||
                       address == &mpipriv2_.statuses_ignore || address == &f08_statuses_ignore;
  return ignored ? MPI_STATUS_IGNORE : address;
}

int* weights_at(int* address) {
  if (address == &unweighted || address == &f08_unweighted) return MPI_UNWEIGHTED;
  if (address == &weights_empty || address == &f08_weights_empty) return MPI_WEIGHTS_EMPTY;
  return address;
}

int* errcodes_at(int* address) {
  const bool ignored = address == &mpipriv2_.errcodes_ignore || address == &f08_errcodes_ignore;
  return ignored ? MPI_ERRCODES_IGNORE : address;
}

}  // namespace tutti::fortran
