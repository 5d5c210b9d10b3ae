/* What a collective costs that `tutti deploy` leaves to the library. Run it under deploy.
 *
 * Each round times a loop through MPI_Allreduce, and one through the library's own function, so the
 * machine's drift touches both alike. Rank 0 prints the medians, in nanoseconds for a call. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 201, CALLS = 1000 };

typedef int Allreduce(const void*, void*, int, MPI_Datatype, MPI_Op, MPI_Comm);

static double nanoseconds(Allreduce* allreduce, MPI_Comm comm) {
  double mine = 1, sum, start = MPI_Wtime();
  for (int call = 0; call < CALLS; call++)
    allreduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);
  return (MPI_Wtime() - start) * 1e9 / CALLS;
}

static int ascending(const void* left, const void* right) {
  return (*(double*)left > *(double*)right) - (*(double*)left < *(double*)right);
}

static double median(double* values) {
  qsort(values, ROUNDS, sizeof *values, ascending);
  return values[ROUNDS / 2];
}

int main(int argc, char** argv) {
  int rank;
  MPI_Comm comm;
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);

  Dl_info library;
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_version"), &library);
  Allreduce* own = (Allreduce*)dlsym(dlopen(library.dli_fname, RTLD_LAZY), "PMPI_Allreduce");
  double direct[ROUNDS], added[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    direct[round] = nanoseconds(own, comm);
    added[round] = nanoseconds(MPI_Allreduce, comm) - direct[round];
  }
  if (rank == 0) printf("library %.0f ns, added %.0f ns\n", median(direct), median(added));
  MPI_Finalize();
  return 0;
}
