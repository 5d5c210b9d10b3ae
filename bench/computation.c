/* Kernels whose right prediction is known, for computation.py.
 *
 *   computation KERNEL KIB PASSES PATTERN STEPS
 *
 * Each rank has KIB of data. In each step it makes PASSES passes of the kernel, times its share in
 * the pattern, and then joins a barrier. Rank 0 prints the seconds of a step, the seconds that a
 * rank computes in one, and the work of a step's busiest rank over the mean. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double* data;
static long length;

static void keep(const void* result) {
  __asm__ volatile("" : : "r"(result) : "memory");
}

/* Each result waits for the last, and the data lie unused. */
static void roots(void) {
  for (int i = 0; i < 1000; i++)
    data[0] = sqrt(data[0] + 2);
}

/* It fills the core, so it suffers most from a neighbour. */
static void smooth(void) {
  double *from = data, *to = data + length / 2;
  for (long i = 1; i < length / 2 - 1; i++)
    to[i] = 0.25 * from[i - 1] + 0.5 * from[i] + 0.25 * from[i + 1];
}

static void copy(void) {
  memcpy(data + length / 2, data, length / 2 * sizeof *data);
}

/* Each load waits for the last: it is slow, and moves little. */
static void chase(void) {
  static unsigned long place;
  for (int i = 0; i < 1000; i++)
    place = place * 6364136223846793005UL + 1 + (data[(place >> 20) % length] < 0);
  keep(&place);
}

static double share(const char* pattern, int rank, int ranks, int step) {
  const unsigned long draw = (rank * 7919UL + step + 1) * 0x9e3779b97f4a7c15UL;
  if (!strcmp(pattern, "slow")) return rank == ranks / 3 ? 1.25 : 1;
  if (!strcmp(pattern, "moving")) return rank == (step * 29 + 7) % ranks ? 2.5 : 1;
  if (!strcmp(pattern, "random")) return 1 + ((draw ^ draw >> 29) * draw >> 40) / 16777216.0;
  if (!strcmp(pattern, "rare")) return step % 10 == 9 ? 31 : 1;
  return 1;
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 6) MPI_Abort(MPI_COMM_WORLD, 2);
  void (*kernel)(void) = roots;
  if (!strcmp(argv[1], "smooth")) kernel = smooth;
  if (!strcmp(argv[1], "copy")) kernel = copy;
  if (!strcmp(argv[1], "chase")) kernel = chase;
  const int passes = atoi(argv[3]), steps = atoi(argv[5]);
  length = atol(argv[2]) * 1024 / sizeof *data;
  data = malloc(length * sizeof *data);
  for (long i = 0; i < length; i++)
    data[i] = 1;

  double own = 0, all_own = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; step++) {
    const double before = MPI_Wtime();
    for (long left = lround(passes * share(argv[4], rank, ranks, step)); left > 0; left--) {
      kernel();
      keep(data);
    }
    own += MPI_Wtime() - before;
    MPI_Barrier(MPI_COMM_WORLD);
  }
  const double seconds = MPI_Wtime() - start;
  MPI_Reduce(&own, &all_own, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

  double busiest = 0, mean = 0;
  for (int step = 0; rank == 0 && step < steps; step++) {
    double most = 0;
    for (int each = 0; each < ranks; each++) {
      most = fmax(most, share(argv[4], each, ranks, step));
      mean += share(argv[4], each, ranks, step) / ranks;
    }
    busiest += most;
  }
  if (rank == 0)
    printf("%.9g %.9g %.9g\n", seconds / steps, all_own / ranks / steps, busiest / mean);
  MPI_Finalize();
}
