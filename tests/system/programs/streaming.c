/* Each rank goes through 8 MiB in each of six steps. Rank 0 prints the seconds of a step.
 *
 *   streaming stream|cached|restless|crash */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { bytes = 8 << 20, steps = 6, page = 4096 };

static void add_one(long* data, long size) {
#pragma omp parallel for
  for (long i = 0; i < size / (long)sizeof *data; i++)
    data[i]++;
  __asm__ volatile("" : : "r"(data) : "memory");
}

static void require(int condition) {
  if (!condition) MPI_Abort(MPI_COMM_WORLD, 7);
}

/* Things that protected pages, or blocked signals, would spoil. */
static long* fidget(long* data, int step, int zeros) {
  if (step % 2 == 0) {
    data = realloc(data, 2 * bytes);
    add_one(data, bytes);
    data = realloc(data, bytes);
  }
  require(read(zeros, data, bytes) == bytes);
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  require(!sigismember(&blocked, SIGUSR1));
  add_one(data, bytes);
  require(data[0] == 1 && data[bytes / sizeof *data - 1] == 1);
  return data;
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int zeros = open("/dev/zero", O_RDONLY);
  long* data = memset(aligned_alloc(page, bytes), 1, bytes);
  if (rank == 0 && !strcmp(argv[1], "crash")) mprotect((char*)data + bytes / 2, page, PROT_READ);

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; step++) {
    if (!strcmp(argv[1], "cached")) {
      for (int pass = 0; pass < 16; pass++)
        add_one(data, bytes / 16);
    } else if (!strcmp(argv[1], "restless")) {
      data = fidget(data, step, zeros);
    } else {
      add_one(data, bytes);
    }
    MPI_Barrier(MPI_COMM_WORLD); /* after the step */
  }
  if (rank == 0) printf("%.9g\n", (MPI_Wtime() - start) / steps);
  MPI_Finalize();
}
