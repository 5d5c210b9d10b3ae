// Scenes in which the algorithm that is fastest for one lone call need not shorten the run.
//
//   advised SCENE

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <tutti.h>
#include <unistd.h>

enum { LARGE = 1 << 18 };

static int rank, ranks;
static char* data;

static void broadcast(int bytes, MPI_Comm comm) {
  MPI_Bcast(data, bytes, MPI_CHAR, 0, comm);
}

static void one_call(void) {
  broadcast(LARGE, MPI_COMM_WORLD);
}

static void two_sizes(void) {
  for (int i = 0; i < 24; i++)
    MPI_Allreduce(MPI_IN_PLACE, data, i < 4 ? 1024 : 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void in_a_row(void) {
  for (int i = 0; i < 30; i++)
    broadcast(4096, MPI_COMM_WORLD);
}

static void overlapped(void) {
  MPI_Request request;
  MPI_Ibcast(data, LARGE, MPI_CHAR, 0, MPI_COMM_WORLD, &request);
  tutti_compute_seconds(0.02);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// The root's first receiver has long work to do, so the others' wait does not matter.
static void skewed(void) {
  one_call();
  if (rank == 1) tutti_compute_seconds(0.01);
}

static void odd_and_even(void) {
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  MPI_Barrier(MPI_COMM_WORLD);
  broadcast(LARGE, half);
  MPI_Comm_free(&half);
}

static void moving(void) {
  if (chdir("/") == 0) one_call();
}

static void polling(void) {
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  one_call();
}

static void one_sided(void) {
  MPI_Win window;
  MPI_Win_create(data, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(data + 8, 8, MPI_CHAR, (rank + 1) % ranks, 0, 8, MPI_CHAR, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  one_call();
}

// Rank 137 and the last four compute longer in each step.
static void uneven(void) {
  for (int step = 0; step < 6; step++) {
    tutti_compute_seconds(rank == 137 ? 3e-3 : rank >= ranks - 4 ? 2e-3 : 1e-3);
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
}

static void nearly_even(void) {
  for (int other = 1; other < ranks; other++) {
    MPI_Sendrecv(data, 1000 + rank, MPI_CHAR, (rank + other) % ranks, 0, data + 2000, 2000,
                 MPI_CHAR, (rank + ranks - other) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  tutti_compute_seconds(1);
}

static void from_four_ranks(void) {
  if (ranks < 4) MPI_Abort(MPI_COMM_WORLD, 1);
  tutti_compute_seconds(1.0 / ranks);
}

#define SCENE(name) \
  if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  data = calloc(LARGE, 1);
  SCENE(one_call);
  SCENE(two_sizes);
  SCENE(in_a_row);
  SCENE(overlapped);
  SCENE(skewed);
  SCENE(odd_and_even);
  SCENE(moving);
  SCENE(polling);
  SCENE(one_sided);
  SCENE(uneven);
  SCENE(nearly_even);
  SCENE(from_four_ranks);
  free(data);
  MPI_Finalize();
  return 0;
}
