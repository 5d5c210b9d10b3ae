#include "translated/openmpi/habits.hpp"

#include <dlfcn.h>

#include <cstring>

namespace tutti::translated {
namespace {

enum Level { hardware_thread = 1, level_3_cache = 5, computing_unit = 10, cluster = 11 };

}  // namespace

void tell_c_of_ignored_statuses() {
  MPI_F08_STATUS_IGNORE = &mpi_fortran_status_ignore_;
  MPI_F08_STATUSES_IGNORE = &mpi_fortran_statuses_ignore_;
  MPI_F_STATUS_IGNORE = &mpi_fortran_status_ignore_.MPI_SOURCE;
  MPI_F_STATUSES_IGNORE = &mpi_fortran_statuses_ignore_.MPI_SOURCE;
}

int copy_status(const void* from, void* to) {
  if (from == nullptr || to == nullptr) return call("PMPI_Status_c2f", nullptr, nullptr);
  std::memcpy(to, from, sizeof(MPI_Status));
  return MPI_SUCCESS;
}

int reduced_type(MPI_Datatype type, MPI_Op op) {
  if (type != MPI_BYTE) return inner(type);
  const bool takes_numbers = op == MPI_SUM || op == MPI_PROD || op == MPI_MAX || op == MPI_MIN ||
                             op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR;
  return inner(takes_numbers ? MPI_UINT8_T : type);
}

int give_none(MPI_Comm comm, int* count) {
  const int code = PMPI_Comm_size(comm, count);
  if (code == MPI_SUCCESS) *count = 0;
  return code;
}

bool is_level(int split_type) {
  return split_type >= hardware_thread && split_type <= cluster;
}

// A rank has a core of its own, and shares the larger parts of its host.
int split_by_level(MPI_Comm comm, int level, int key, MPI_Comm* part) {
  if (level >= level_3_cache && level < computing_unit)
    return PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, part);
  int color = 0;
  if (level < level_3_cache) PMPI_Comm_rank(comm, &color);
  return PMPI_Comm_split(comm, color, key, part);
}

void throw_in_cxx(int* code) {
  void* const library = dlopen("libmpi_cxx.so.40", RTLD_LAZY | RTLD_NOLOAD);
  reinterpret_cast<void (*)(int*)>(dlsym(library, "ompi_mpi_cxx_throw_exception"))(code);
}

}  // namespace tutti::translated
