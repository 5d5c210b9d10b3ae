/* Rank r declares r + 1 Gflop of work, and rank 0 then sleeps for 3 s. */
#include <mpi.h>
#include <smpi/smpi.h>
#include <unistd.h>

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  smpi_execute_flops(1e9 * (rank + 1));
  if (rank == 0) sleep(3);
  MPI_Finalize();
  return 0;
}
