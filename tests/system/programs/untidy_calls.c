/* Legal calls of collectives that are easy for a library's rules to get wrong.
 *
 *   untidy_calls [CASE]
 *
 * Every case runs, or one, at several sizes and on any number of ranks. Rank 0 prints "ok", or a
 * line for each case that fails. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A handle that was never set, for the arguments that MPI ignores. */
static MPI_Datatype unset;

/* Each rank has a block of `count` integers, and integer i of all blocks together holds i. */
static int rank, size, count, *mine, *all, *counts, *places;

/* A block as this rank describes it: one row on even ranks, and integers on odd ones. */
static MPI_Datatype own_type;
static int own_count;

static int wrong_in(const int* data, int first, int length) {
  int wrong = 0;
  for (int i = 0; i < length; i++)
    wrong += data[i] != first + i;
  return wrong;
}

static int wrong_in_all(void) {
  return wrong_in(all, 0, size * count);
}

static void fill_all(void) {
  for (int i = 0; i < size * count; i++)
    all[i] = i;
}

static int bcast_rows(void) {
  MPI_Bcast(mine, own_count, own_type, size - 1, MPI_COMM_WORLD);
  return wrong_in(mine, (size - 1) * count, count);
}

static int allgather_rows(void) {
  MPI_Allgather(mine, own_count, own_type, all, count, MPI_INT, MPI_COMM_WORLD);
  return wrong_in_all();
}

static int allgather_ignored_count(void) {
  MPI_Allgather(MPI_IN_PLACE, rank % 2 * count, MPI_INT, all, count, MPI_INT, MPI_COMM_WORLD);
  return wrong_in_all();
}

static int scatter_ignored_count(void) {
  fill_all();
  memset(mine, 0, count * sizeof *mine);
  MPI_Scatter(all, rank == 0 ? count : 0, rank == 0 ? MPI_INT : MPI_DATATYPE_NULL, mine, own_count,
              own_type, 0, MPI_COMM_WORLD);
  return wrong_in(mine, rank * count, count);
}

static int gather_ignored_count(void) {
  MPI_Gather(rank == 0 ? MPI_IN_PLACE : mine, rank == 0 ? 0 : own_count, own_type, all,
             rank == 0 ? count : 0, MPI_INT, 0, MPI_COMM_WORLD);
  return rank == 0 ? wrong_in_all() : 0;
}

static int allgather_unset_type(void) {
  MPI_Allgather(MPI_IN_PLACE, 0, unset, all, count, MPI_INT, MPI_COMM_WORLD);
  return wrong_in_all();
}

static int allgatherv_unset_type(void) {
  MPI_Allgatherv(MPI_IN_PLACE, 0, unset, all, counts, places, MPI_INT, MPI_COMM_WORLD);
  return wrong_in_all();
}

static int alltoall_unset_type(void) {
  for (int i = 0; i < size * count; i++)
    all[i] = mine[i % count];
  MPI_Alltoall(MPI_IN_PLACE, 0, unset, all, count, MPI_INT, MPI_COMM_WORLD);
  return wrong_in_all();
}

static int gather_unset_type(void) {
  if (rank == 0) {
    MPI_Gather(MPI_IN_PLACE, 0, unset, all, count, MPI_INT, 0, MPI_COMM_WORLD);
    return wrong_in_all();
  }
  MPI_Gather(mine, count, MPI_INT, NULL, 0, unset, 0, MPI_COMM_WORLD);
  return 0;
}

static int scatter_unset_type(void) {
  fill_all();
  memset(mine, 0, count * sizeof *mine);
  MPI_Scatter(all, count, rank == 0 ? MPI_INT : unset, mine, count, MPI_INT, 0, MPI_COMM_WORLD);
  return wrong_in(mine, rank * count, count);
}

/* The barrier's messages must not meet those of the broadcasts. */
static int barrier_among_broadcasts(void) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Request* requests = malloc(size * sizeof *requests);
  for (int root = 0; root < size; root++)
    MPI_Ibcast(all + places[root], count, MPI_INT, root, comm, &requests[root]);
  MPI_Barrier(comm);
  for (int root = 0; root < size; root++)
    MPI_Wait(&requests[root], MPI_STATUS_IGNORE);
  free(requests);
  MPI_Comm_free(&comm);
  return wrong_in_all();
}

#define CASE(function) \
  { #function, function }

static const struct {
  const char* name;
  int (*wrong)(void);
} cases[] = {CASE(bcast_rows),
             CASE(allgather_rows),
             CASE(allgather_ignored_count),
             CASE(scatter_ignored_count),
             CASE(gather_ignored_count),
             CASE(allgather_unset_type),
             CASE(allgatherv_unset_type),
             CASE(alltoall_unset_type),
             CASE(gather_unset_type),
             CASE(scatter_unset_type),
             CASE(barrier_among_broadcasts)};

static int wrong_at_size(int (*wrong)(void), int integers) {
  count = integers;
  mine = calloc(count + 1, sizeof *mine);
  all = calloc(size * count + 1, sizeof *all);
  for (int i = 0; i < count; i++)
    all[rank * count + i] = mine[i] = rank * count + i;
  for (int peer = 0; peer < size; peer++) {
    counts[peer] = count;
    places[peer] = peer * count;
  }
  MPI_Datatype row;
  MPI_Type_contiguous(count, MPI_INT, &row);
  MPI_Type_commit(&row);
  own_type = rank % 2 == 0 ? row : MPI_INT;
  own_count = rank % 2 == 0 && count > 0 ? 1 : count;
  const int found = wrong();
  MPI_Type_free(&row);
  free(mine);
  free(all);
  return found;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  counts = malloc(size * sizeof *counts);
  places = malloc(size * sizeof *places);
  const int sizes[] = {0, 1, 9, 512, 40000};
  int tried = 0, failed = 0;
  for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
    if (argc > 1 && strcmp(argv[1], cases[at].name) != 0) continue;
    int wrong = 0;
    for (size_t step = 0; step < sizeof sizes / sizeof *sizes; step++)
      wrong += wrong_at_size(cases[at].wrong, sizes[step]);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0 && wrong > 0) printf("FAIL %s\n", cases[at].name);
    tried++;
    failed += wrong > 0;
  }
  if (rank == 0 && tried > 0 && failed == 0) puts("ok");
  free(counts);
  free(places);
  MPI_Finalize();
  return tried == 0 || failed > 0;
}
