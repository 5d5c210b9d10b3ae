/* Buffers that are in use, and buffers that only look so. */

#include <string.h>
#include <sys/mman.h>
#include <tutti.h>

#include "cases.h"

static MPI_Datatype every_other(int count) {
  MPI_Datatype type;
  MPI_Type_vector(count, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

CASE(send_from_pending_receive) {
  int value = rank;
  MPI_Request request;
  MPI_Irecv(&value, 1, MPI_INT, rank ^ 1, 0, WORLD, &request);
  MPI_Send(&value, 1, MPI_INT, rank ^ 1, 0, WORLD); /* fault */
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(strided_receives_meet) {
  int in[16], out[4] = {0};
  MPI_Datatype type = every_other(4);
  MPI_Request requests[2];
  MPI_Irecv(in, 1, type, rank ^ 1, 0, WORLD, requests);
  MPI_Irecv(in + 6, 1, type, rank ^ 1, 0, WORLD, requests + 1); /* fault */
  MPI_Send(out, 4, MPI_INT, rank ^ 1, 0, WORLD);
  MPI_Send(out, 4, MPI_INT, rank ^ 1, 0, WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&type);
}

CASE(send_buffer_changed) {
  static int out[100000], in[LENGTH(out)];
  MPI_Request request;
  MPI_Isend(out, LENGTH(out), MPI_INT, rank ^ 1, 0, WORLD, &request); /* fault */
  MPI_Recv(in, LENGTH(in), MPI_INT, rank ^ 1, 0, WORLD, MPI_STATUS_IGNORE);
  out[54321] = 1;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(persistent_receive_changed) {
  int value = 0;
  MPI_Request request;
  MPI_Recv_init(&value, 1, MPI_INT, rank ^ 1, 0, WORLD, &request);
  MPI_Start(&request); /* fault */
  value = -1;
  MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 0, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

CASE(result_of_collective_changed) {
  int all[RANKS] = {0}, counts[] = {1, 1, 1, 1}, places[] = {3, 2, 1, 0};
  MPI_Request request;
  MPI_Iallgatherv(&rank, 1, MPI_INT, all, counts, places, MPI_INT, WORLD, &request); /* fault */
  all[2] = -1;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(ready_partition_changed) {
  int values[2] = {0};
  MPI_Request request;
  if (rank > 1) return;
  if (rank == 0) MPI_Psend_init(values, 2, 1, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &request);
  if (rank == 1) MPI_Precv_init(values, 2, 1, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  if (rank == 0) {
    MPI_Pready(0, request); /* fault */
    values[0] = values[1] = 1;
    MPI_Pready(1, request);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

CASE(sendrecv_overlaps) {
  int v[3] = {0}, peer = rank ^ 1;
  MPI_Status got;
  MPI_Sendrecv(v, 2, MPI_INT, peer, 0, v + 1, 2, MPI_INT, peer, 0, WORLD, &got); /* fault */
}

CASE(gathered_blocks_overlap) {
  int all[RANKS], counts[] = {1, 1, 1, 1}, places[] = {0, 1, 1, 3};
  MPI_Gatherv(&rank, 1, MPI_INT, all, counts, places, MPI_INT, 0, WORLD); /* fault */
}

CASE(aliased_gather) {
  int all[RANKS] = {0};
  MPI_Allgather(all + rank, 1, MPI_INT, all, 1, MPI_INT, WORLD); /* fault */
}

CASE(aliased_scatterv) {
  int all[RANKS] = {0}, counts[] = {1, 1, 1, 1}, places[] = {0, 1, 2, 3};
  MPI_Scatterv(all, counts, places, MPI_INT, all, 1, MPI_INT, 2, WORLD); /* fault */
}

CASE(count_beyond_memory) {
  enum { PAGE = 64 << 10 };
  char* pages = mmap(NULL, 2 * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_NONE);
  MPI_Send(pages, PAGE + 1, MPI_CHAR, rank ^ 1, 0, WORLD); /* fault */
}

CASE(ok_interleaved_buffers) {
  int values[8];
  MPI_Datatype type = every_other(4);
  MPI_Request requests[2];
  for (int i = 0; i < 8; i++)
    values[i] = rank;
  MPI_Irecv(values + 1, 1, type, rank ^ 1, 0, WORLD, requests);
  MPI_Isend(values, 1, type, rank ^ 1, 0, WORLD, requests + 1);
  MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
  values[2] = -1;
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  require(values[2] == -1 && values[7] == (rank ^ 1), "odd elements from the partner");
  MPI_Type_free(&type);
}

CASE(ok_one_buffer_read_by_many) {
  int in[RANKS], sum;
  MPI_Request requests[RANKS + 1];
  for (int peer = 0; peer < RANKS; peer++)
    MPI_Isend(&rank, 1, MPI_INT, peer, 0, WORLD, requests + peer);
  MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, requests + RANKS);
  for (int peer = 0; peer < RANKS; peer++)
    MPI_Recv(in + peer, 1, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(RANKS + 1, requests, MPI_STATUSES_IGNORE);
  require(sum == 6, "the sum of the ranks");
}

CASE(ok_buffers_that_are_free_at_once) {
  int value = rank, peer = rank ^ 1;
  MPI_Request requests[2];
  MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests);
  MPI_Isendrecv_replace(&value, 1, MPI_INT, peer, 0, peer, 0, WORLD, requests + 1);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  require(value == 6, "the sum of the ranks");
}

CASE(ok_edge_of_a_mesh_filled_meanwhile) {
  int size = RANKS, periodic = 0, halo[2] = {0};
  MPI_Comm line;
  MPI_Request request;
  MPI_Cart_create(WORLD, 1, &size, &periodic, 0, &line);
  MPI_Ineighbor_allgather(&rank, 1, MPI_INT, halo, 1, MPI_INT, line, &request);
  if (rank == 0) halo[0] = -1;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(halo[0] == rank - 1, "the rank below");
  MPI_Comm_free(&line);
}

/* The same pages lie behind both, so writing one changes the other. */
CASE(ok_folded_buffers) {
  enum { BYTES = 16 * MEBIBYTE };
  char *in = TUTTI_SHARED_MALLOC(BYTES), *out = TUTTI_SHARED_MALLOC(BYTES);
  MPI_Request request;
  MPI_Irecv(in, BYTES, MPI_CHAR, rank ^ 1, 0, WORLD, &request);
  memset(out, rank + 1, BYTES);
  MPI_Send(in, BYTES, MPI_CHAR, rank ^ 1, 0, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
