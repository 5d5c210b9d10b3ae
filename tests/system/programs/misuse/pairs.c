/* Counts and types that must agree pair by pair, and mismatches when errors are returned. */

#include "cases.h"

static const int ones[] = {1, 1, 1, 1}, places[] = {0, 1, 2, 3}, offsets[] = {0, 8, 16, 24};
static int out[8], in[8];

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
  MPI_Datatype pair;
  MPI_Type_create_struct(2, ones, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){first, second}, &pair);
  MPI_Type_commit(&pair);
  return pair;
}

CASE(alltoallv_types) {
  MPI_Datatype type = rank == 2 ? MPI_FLOAT : MPI_INT;
  MPI_Alltoallv(out, ones, places, type, in, ones, places, type, WORLD); /* fault */
}

CASE(alltoallw_types) {
  MPI_Datatype sent[] = {MPI_INT, MPI_INT, MPI_INT, rank == 1 ? MPI_FLOAT : MPI_INT};
  MPI_Datatype expected[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
  MPI_Alltoallw(out, ones, offsets, sent, in, ones, offsets, expected, WORLD); /* fault */
}

CASE(gatherv_members_swapped) {
  MPI_Datatype pair = rank == 3 ? pair_of(MPI_FLOAT, MPI_INT) : pair_of(MPI_INT, MPI_FLOAT);
  MPI_Gatherv(out, 1, pair, in, ones, places, pair, 0, WORLD); /* fault */
}

CASE(neighbors_counts) {
  int size = RANKS, periodic = 1, count = rank == 1 ? 1 : 2;
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, &size, &periodic, 0, &ring);
  MPI_Neighbor_allgather(out, count, MPI_INT, in, 2, MPI_INT, ring); /* fault */
}

CASE(replaced_by_other_type) {
  MPI_Datatype type = rank == 1 ? MPI_FLOAT : MPI_INT;
  MPI_Status got;
  MPI_Sendrecv_replace(in, 1, type, rank ^ 1, 0, rank ^ 1, 0, WORLD, &got); /* fault */
}

CASE(short_bcast_with_errors_returned) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Bcast(in, rank == 0 ? 4 : 8, MPI_INT, 0, WORLD); /* fault */
}

CASE(ops_differ_with_errors_returned) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Allreduce(out, in, 1, MPI_INT, rank == 2 ? MPI_MAX : MPI_SUM, WORLD); /* fault */
}

CASE(long_bcast_is_returned) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  int error = MPI_Bcast(in, rank == 3 ? 4 : 8, MPI_INT, 0, WORLD); /* fault */
  require((error != MPI_SUCCESS) == (rank == 3), "an error where the message did not fit");
}

/* Each pair has a type of its own, and its two sides build it differently. */
CASE(ok_types_by_pair) {
  MPI_Datatype two_ints = pair_of(MPI_INT, MPI_INT32_T), sent[RANKS], expected[RANKS];
  int counts[RANKS];
  for (int peer = 0; peer < RANKS; peer++) {
    int is_real = (rank + peer) % 2;
    sent[peer] = is_real ? MPI_FLOAT : MPI_INT;
    expected[peer] = is_real ? MPI_FLOAT : peer == 0 ? MPI_2INT : two_ints;
    counts[peer] = is_real ? 2 : 1;
  }
  MPI_Alltoallw(out, (int[]){2, 2, 2, 2}, offsets, sent, in, counts, offsets, expected, WORLD);
  MPI_Allgatherv(out, 2, MPI_INT, in, ones, places, rank ? two_ints : MPI_2INT, WORLD);
  MPI_Gatherv(out, rank ? 4 : 1, rank ? MPI_BYTE : MPI_INT, in, ones, places, MPI_INT, 0, WORLD);
  MPI_Type_free(&two_ints);
}
