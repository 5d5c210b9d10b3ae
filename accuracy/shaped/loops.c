/* Times loops of one collective at several sizes, in a single job.
 *
 *   loops bcast|allreduce|alltoall RUNS BYTES:CALLS...
 *
 * For each run and size, rank 0 prints the bytes and the slowest rank's seconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void call(const char* collective, char* in, char* out, int bytes) {
  if (strcmp(collective, "bcast") == 0)
    MPI_Bcast(out, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
  else if (strcmp(collective, "allreduce") == 0)
    MPI_Allreduce(in, out, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  else
    MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int run = 0; run < atoi(argv[2]); run++) {
    for (int word = 3; word < argc; word++) {
      int bytes, calls;
      if (sscanf(argv[word], "%d:%d", &bytes, &calls) != 2) MPI_Abort(MPI_COMM_WORLD, 2);
      char *in = calloc(ranks, bytes), *out = calloc(ranks, bytes);
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      for (int made = 0; made < calls; made++)
        call(argv[1], in, out, bytes);
      double seconds = MPI_Wtime() - start, slowest;
      MPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
      if (rank == 0) printf("%d %.6f\n", bytes, slowest);
      free(in);
      free(out);
    }
  }
  MPI_Finalize();
  return 0;
}
