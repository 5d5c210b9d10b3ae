/* Small scenes whose times follow from the native model's formulas. Rank 1 prints when it is done.
 *
 *   native SCENE BYTES */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank, bytes;
static char *out, *in;

static void send_to(int peer) {
  MPI_Send(out, bytes, MPI_BYTE, peer, 0, WORLD);
}

static void receive_from(int peer) {
  MPI_Recv(in, bytes, MPI_BYTE, peer, 0, WORLD, MPI_STATUS_IGNORE);
}

static void play(const char* scene) {
  MPI_Request request;
  if (!strcmp(scene, "one") || !strcmp(scene, "late")) {
    if (rank == 1 && !strcmp(scene, "late")) sleep(1);
    rank % 2 == 0 ? send_to(rank + 1) : receive_from(rank - 1);
  } else if (!strcmp(scene, "ten")) {
    for (int i = 0; i < 10; i++)
      rank == 0 ? send_to(1) : receive_from(0);
  } else if (!strcmp(scene, "posted_swap")) {
    MPI_Irecv(in, bytes, MPI_BYTE, 1 - rank, 0, WORLD, &request);
    if (rank == 1) usleep(1000);
    send_to(1 - rank);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (!strcmp(scene, "given_up")) {
    if (rank == 1) return send_to(0);
    usleep(1000);
    MPI_Irecv(in, bytes, MPI_BYTE, 1, 0, WORLD, &request);
    MPI_Request_free(&request);
  } else if (strstr(scene, "swap")) {
    if (rank == 1 && strcmp(scene, "swap") != 0) usleep(1000);
    if (rank == 1 && !strcmp(scene, "probed_swap")) MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(out, bytes, MPI_BYTE, 1 - rank, 0, in, bytes, MPI_BYTE, 1 - rank, 0, WORLD,
                 MPI_STATUS_IGNORE);
  } else if (!strcmp(scene, "overlap")) {
    if (rank == 0) return send_to(1);
    MPI_Irecv(in, bytes, MPI_BYTE, 0, 0, WORLD, &request);
    sleep(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (!strcmp(scene, "sent") || !strcmp(scene, "sent_late")) {
    if (rank == 0) return receive_from(1);
    MPI_Isend(out, bytes, MPI_BYTE, 0, 0, WORLD, &request);
    if (!strcmp(scene, "sent_late")) sleep(1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (!strcmp(scene, "in_turn")) {
    rank == 0 ? send_to(1), send_to(2) : receive_from(0);
  } else if (!strcmp(scene, "behind")) {
    if (rank == 0) MPI_Isend(out, bytes, MPI_BYTE, 2, 0, WORLD, &request);
    if (rank == 2) receive_from(0);
    bytes = 0;
    if (rank == 0) send_to(1), MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1) receive_from(0);
  } else if (!strcmp(scene, "behind_another")) {
    if (rank == 1)
      MPI_Irecv(in, bytes, MPI_BYTE, 0, 0, WORLD, &request), MPI_Request_free(&request);
    if (rank == 0) send_to(1);
    bytes = 0;
    if (rank == 2) send_to(1);
    if (rank == 1) receive_from(2);
  } else if (!strcmp(scene, "to_all")) {
    MPI_Request all[6];
    for (int i = 1; i < 4; i++) {
      MPI_Irecv(in + (i - 1) * bytes, bytes, MPI_BYTE, (rank + 4 - i) % 4, 0, WORLD, all + i - 1);
      MPI_Isend(out, bytes, MPI_BYTE, (rank + i) % 4, 0, WORLD, all + i + 2);
    }
    MPI_Waitall(6, all, MPI_STATUSES_IGNORE);
  } else if (!strcmp(scene, "reduce")) {
    MPI_Reduce(out, in, bytes, MPI_UNSIGNED_CHAR, MPI_SUM, 1, WORLD);
  } else if (!strcmp(scene, "cancel")) {
    MPI_Issend(out, bytes, MPI_BYTE, 1 - rank, 0, WORLD, &request);
    if (rank == 1) sleep(1);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (!strcmp(scene, "deadlock")) {
    send_to(1 - rank);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  bytes = atoi(argv[2]);
  out = calloc(2, bytes + 1);
  in = calloc(3, bytes + 1);
  play(argv[1]);
  if (rank == 1) printf("%.12f\n", MPI_Wtime());
  MPI_Finalize();
  return 0;
}
