/* Rank 1 makes the mistake that the argument names. */
#include "check.h"

static int is(const char* name, char** argv) {
  return rank == 1 && strcmp(argv[1], name) == 0;
}

int main(int argc, char** argv) {
  int values[2] = {0};
  MPI_Comm copy, stale;
  MPI_Datatype pair;
  MPI_Request requests[2];

  if (strcmp(argv[1], "early") == 0) MPI_Comm_rank(WORLD, &rank);
  MPI_Init(&argc, &argv);
  rank = rank_in(WORLD);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Comm_dup(WORLD, &copy);
  stale = copy;
  MPI_Comm_free(&copy);
  if (rank == 0) MPI_Send(values, 2, MPI_INT, 1, 9, WORLD);

  if (is("rank", argv)) MPI_Send(values, 1, MPI_INT, 2, 0, WORLD);
  if (is("count", argv)) MPI_Isend(values, -17, MPI_INT, 0, 0, WORLD, requests);
  if (is("tag", argv)) MPI_Send(values, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD);
  if (is("uncommitted", argv)) MPI_Send(values, 1, pair, 0, 0, WORLD);
  if (is("freed", argv)) MPI_Send(values, 1, MPI_INT, 0, 0, stale);
  if (is("null", argv)) MPI_Comm_size(copy, values);
  if (is("swapped", argv)) MPI_Send(values, 1, WORLD, 0, 0, MPI_INT);
  if (is("short", argv)) MPI_Recv(values, 1, MPI_INT, 0, 9, WORLD, MPI_STATUS_IGNORE);
#ifndef OPEN_MPI
  if (is("missing", argv)) MPIX_Comm_revoke(WORLD);
#endif
  if (is("twice", argv)) {
    MPI_Irecv(values, 2, MPI_INT, 0, 9, WORLD, requests);
    requests[1] = requests[0];
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  if (rank == 1) MPI_Recv(values, 2, MPI_INT, 0, 9, WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  if (is("late", argv)) MPI_Send(values, 1, MPI_INT, 0, 0, WORLD);
  return 0;
}
