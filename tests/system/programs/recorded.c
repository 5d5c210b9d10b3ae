/* recorded SCENE: for a recording on a real MPI, with at least 2 ranks. */

#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { most_ranks = 8, block = 100 };

static double in[most_ranks * block * 4], out[most_ranks * block * 4];
static int rank, size;

/* It prints what it has really taken, since a busy machine may stretch that. */
static void work(double seconds) {
  const double start = MPI_Wtime();
  while (MPI_Wtime() < start + seconds) {
  }
  printf("%d %f\n", rank, MPI_Wtime() - start);
}

static void waits(void) {
  if (rank == 0) work(0.05);
  MPI_Bcast(in, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == 1) work(0.03);
}

static void polls(void) {
  if (rank == 0) {
    usleep(100000);
    MPI_Send(in, 1, MPI_INT, 1, 7, MPI_COMM_WORLD);
  }
  if (rank != 1) return;
  MPI_Request request;
  MPI_Irecv(out, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  for (int done = 0; !done;)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* Its polls fail, but it does not wait for them. */
static void works_between_polls(void) {
  MPI_Request sent, awaited;
  MPI_Irecv(out, 1, MPI_INT, rank, 1, MPI_COMM_WORLD, &awaited);
  MPI_Ibarrier(MPI_COMM_SELF, &sent);
  int done = 0;
  for (int step = 0; step < 50000; ++step) {
    for (const double start = MPI_Wtime(); MPI_Wtime() < start + 1e-6;) {
    }
    MPI_Test(&awaited, &done, MPI_STATUS_IGNORE);
  }
  while (!done)
    MPI_Test(&sent, &done, MPI_STATUS_IGNORE);
  MPI_Send(in, 1, MPI_INT, rank, 1, MPI_COMM_WORLD);
  MPI_Wait(&awaited, MPI_STATUS_IGNORE);
}

static void collectives_in(MPI_Comm comm, MPI_Datatype type, int in_place) {
  int me, members, counts[most_ranks], pairs[most_ranks], places[most_ranks];
  MPI_Comm_rank(comm, &me);
  MPI_Comm_size(comm, &members);
  for (int other = 0; other < members; ++other) {
    counts[other] = 10 * other;
    pairs[other] = me + other;
    places[other] = other * block;
  }
  const int root = members - 1;
  const void* const from = in_place ? MPI_IN_PLACE : in;
  const void* const from_root = me == root ? from : in;
  void* const to_root = in_place && me == root ? MPI_IN_PLACE : out;
  MPI_Bcast(in, 9, type, root, comm);
  MPI_Gather(from_root, 3, type, out, 3, type, root, comm);
  MPI_Gatherv(from_root, counts[me], type, out, counts, places, type, root, comm);
  MPI_Scatter(in, 4, type, to_root, 4, type, root, comm);
  MPI_Scatterv(in, counts, places, type, to_root, counts[me], type, root, comm);
  MPI_Allgather(from, 5, type, out, 5, type, comm);
  MPI_Allgatherv(from, counts[me], type, out, counts, places, type, comm);
  MPI_Alltoall(from, 6, type, out, 6, type, comm);
  MPI_Alltoallv(from, pairs, places, type, out, pairs, places, type, comm);
  MPI_Reduce(from_root, out, 7, MPI_INT, MPI_SUM, root, comm);
  MPI_Reduce_scatter(from, out, counts, MPI_DOUBLE, MPI_SUM, comm);
  MPI_Reduce_scatter_block(from, out, 8, MPI_FLOAT, MPI_MAX, comm);
  MPI_Scan(from, out, 2, MPI_LONG, MPI_SUM, comm);
  MPI_Request request;
  MPI_Iallreduce(from, out, 11, MPI_DOUBLE, MPI_SUM, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int last_words(MPI_Comm comm, int key, void* value, void* state) {
  (void)comm, (void)key, (void)value, (void)state;
  return MPI_Exscan(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void collectives(void) {
  MPI_Datatype column;
  MPI_Type_vector(2, 1, 2, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Comm half, line, twin;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){0}, 0, &line);
  MPI_Request request;
  MPI_Comm_idup(line, &twin, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  collectives_in(MPI_COMM_WORLD, MPI_INT, 0);
  collectives_in(half, column, 1);
  collectives_in(twin, MPI_DOUBLE, 1);
  MPI_Neighbor_allgather(in, 3, MPI_INT, out, 3, MPI_INT, line);
  MPI_Neighbor_alltoall(in, 5, MPI_INT, out, 5, MPI_INT, twin);
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, last_words, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

/* Enough calls to fill several blocks of a part. */
static void killed(void) {
  for (int round = 0; round < 5000; ++round)
    MPI_Bcast(in, 1 + round % 50, MPI_INT, 0, MPI_COMM_SELF);
  for (int round = 0; round < 3; ++round)
    MPI_Allreduce(in, out, 10, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 1) raise(SIGKILL);
  MPI_Recv(out, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void window(void) {
  MPI_Win win;
  MPI_Win_create(out, sizeof out, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Put(in, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Send(in, 1, MPI_INT, 0, -5, MPI_COMM_WORLD);
}

static void* exchange(void* tag) {
  for (int round = 0, got; round < 10; ++round) {
    MPI_Sendrecv(&round, 1, MPI_INT, (rank + 1) % size, *(int*)tag, &got, 1, MPI_INT,
                 MPI_ANY_SOURCE, *(int*)tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return NULL;
}

static void threads(void) {
  pthread_t other;
  pthread_create(&other, NULL, exchange, &(int){1});
  exchange(&(int){2});
  pthread_join(other, NULL);
}

int main(int argc, char** argv) {
  const char* const scene = argv[1];
  int provided;
  MPI_Init_thread(&argc, &argv, strcmp(scene, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                  &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (chdir("/") != 0) return 1;
  if (!strcmp(scene, "waits")) waits();
  if (!strcmp(scene, "polls")) polls();
  if (!strcmp(scene, "works_between_polls")) works_between_polls();
  if (!strcmp(scene, "collectives")) collectives();
  if (!strcmp(scene, "killed")) killed();
  if (!strcmp(scene, "window")) window();
  if (!strcmp(scene, "threads")) threads();
  return MPI_Finalize();
}
