/* Times a ping-pong, an exchange and an allreduce between two ranks, from 8 B to 16 MiB. Each line
 * has the pattern, the bytes, and the median seconds of one round. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SAMPLES
#define SAMPLES 15
#endif

enum { PATTERNS = 3, SIZES = 22, LARGEST = 8 << (SIZES - 1) };

static int rank;
static double *out, *in;

static void pingpong(int count) {
  if (rank == 0) MPI_Send(out, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static void exchange(int count) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(in, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
}

static void allreduce(int count) {
  MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static int ascending(const void* left, const void* right) {
  const double one = *(const double*)left, other = *(const double*)right;
  return (one > other) - (one < other);
}

static const struct {
  const char* name;
  void (*play)(int count);
} patterns[PATTERNS] = {{"pingpong", pingpong}, {"exchange", exchange}, {"allreduce", allreduce}};

static double time_round(void (*play)(int count), int bytes) {
  const int count = bytes / (int)sizeof(double), rounds = 2 + LARGEST / (bytes + 32768);
  play(count);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int round = 0; round < rounds; round++)
    play(count);
  return (MPI_Wtime() - start) / rounds;
}

/* Each pass takes one sample of every case, so that a disturbance does not spoil them all. */
static void measure(void) {
  double times[PATTERNS][SIZES][SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++) {
    for (int each = 0; each < PATTERNS * SIZES; each++)
      times[each / SIZES][each % SIZES][sample] =
          time_round(patterns[each / SIZES].play, 8 << each % SIZES);
  }
  for (int each = 0; each < PATTERNS * SIZES && rank == 0; each++) {
    double* samples = times[each / SIZES][each % SIZES];
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    printf("%s %d %.6e\n", patterns[each / SIZES].name, 8 << each % SIZES, samples[SAMPLES / 2]);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  out = malloc(LARGEST);
  in = malloc(LARGEST);
  if (!out || !in) MPI_Abort(MPI_COMM_WORLD, 1);
  for (size_t i = 0; i < LARGEST / sizeof(double); i++)
    out[i] = in[i] = rank + 1;
  measure();
  MPI_Finalize();
  return 0;
}
