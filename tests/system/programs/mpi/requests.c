/* The wait and test families, and persistent, cancelled and freed requests. */
#include "check.h"

enum { COUNT = 5 };
static int sent[2], received[2];

/* Two receives, a null request and two sends. */
static void post(MPI_Request requests[COUNT]) {
  requests[2] = MPI_REQUEST_NULL;
  for (int i = 0; i < 2; i++) {
    sent[i] = 10 * rank + i;
    received[i] = -1;
    MPI_Irecv(&received[i], 1, MPI_INT, previous, i, WORLD, &requests[i]);
  }
  MPI_Issend(&sent[0], 1, MPI_INT, next, 0, WORLD, &requests[3]);
  MPI_Isend(&sent[1], 1, MPI_INT, next, 1, WORLD, &requests[4]);
}

static void check_reported(int index, const MPI_Status* status, const MPI_Request requests[COUNT]) {
  CHECK(requests[index] == MPI_REQUEST_NULL);
  if (index < 2) CHECK(status->MPI_TAG == index && received[index] == 10 * previous + index);
  if (index == 2) CHECK(status->MPI_SOURCE == MPI_ANY_SOURCE && status->MPI_TAG == MPI_ANY_TAG);
}

static void all(void) {
  for (int polling = 0; polling < 2; polling++) {
    MPI_Request requests[COUNT];
    MPI_Status statuses[COUNT];
    post(requests);
    if (!polling) MPI_Waitall(COUNT, requests, statuses);
    for (int done = !polling; !done;) {
      MPI_Testall(COUNT, requests, &done, statuses);
      CHECK(done || requests[4] != MPI_REQUEST_NULL);
    }
    for (int i = 0; i < COUNT; i++)
      check_reported(i, &statuses[i], requests);
  }
}

static void any(void) {
  for (int polling = 0; polling < 2; polling++) {
    MPI_Request requests[COUNT];
    MPI_Status status;
    int reported = 0, index, found = 1;
    post(requests);
    for (;;) {
      if (polling) MPI_Testany(COUNT, requests, &index, &found, &status);
      if (!polling) MPI_Waitany(COUNT, requests, &index, &status);
      CHECK(found || index == MPI_UNDEFINED);
      if (!found) continue;
      if (index == MPI_UNDEFINED) break;
      check_reported(index, &status, requests);
      reported++;
    }
    CHECK(reported == 4);
  }
}

static void some(void) {
  for (int polling = 0; polling < 2; polling++) {
    MPI_Request requests[COUNT];
    MPI_Status statuses[COUNT];
    int reported = 0, count = 0, indices[COUNT];
    post(requests);
    while (count != MPI_UNDEFINED) {
      (polling ? MPI_Testsome : MPI_Waitsome)(COUNT, requests, &count, indices, statuses);
      CHECK(polling || count != 0);
      for (int i = 0; i < count; i++, reported++)
        check_reported(indices[i], &statuses[i], requests);
    }
    CHECK(reported == 4);
  }
}

static void looking_leaves_the_request(void) {
  MPI_Request requests[COUNT];
  MPI_Status status;
  int done = 0;
  post(requests);
  while (!done)
    MPI_Request_get_status(requests[1], &done, &status);
  CHECK(status.MPI_TAG == 1 && received[1] == 10 * previous + 1);
  MPI_Test(&requests[1], &done, &status);
  CHECK(done);
  check_reported(1, &status, requests);
  MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
}

static MPI_Datatype reversed_triple(void) {
  int lengths[] = {1, 2}, places[] = {2, 0};
  MPI_Datatype type;
  MPI_Type_indexed(2, lengths, places, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

static void persistent(void) {
  int out[3], in[3], done;
  MPI_Datatype type = reversed_triple();
  MPI_Request requests[2];
  MPI_Status status;
  MPI_Recv_init(in, 3, MPI_INT, previous, 0, WORLD, &requests[0]);
  MPI_Send_init(out, 1, type, next, 0, WORLD, &requests[1]);
  MPI_Type_free(&type);
  for (int round = 0; round < 3; round++) {
    MPI_Test(&requests[0], &done, &status);
    CHECK(done && status.MPI_SOURCE == MPI_ANY_SOURCE);
    out[2] = rank + round, out[0] = out[2] + 1, out[1] = out[2] + 2;
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(are_numbers(in, 3, previous + round) && requests[0] != MPI_REQUEST_NULL);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  CHECK(requests[0] == MPI_REQUEST_NULL);
}

static void cancelling(void) {
  int value = -1, cancelled;
  MPI_Request request;
  MPI_Status status;
  MPI_Recv_init(&value, 1, MPI_INT, previous, 5, WORLD, &request);
  MPI_Start(&request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  CHECK(cancelled && value == -1);

  MPI_Barrier(WORLD);
  MPI_Start(&request);
  MPI_Ssend(&rank, 1, MPI_INT, next, 5, WORLD);
  MPI_Barrier(WORLD);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &cancelled);
  CHECK(!cancelled && value == previous);
  MPI_Request_free(&request);
}

static void freed_requests_run_to_their_end(void) {
  int out[3] = {rank, rank + 1, rank + 2}, in[3] = {0};
  MPI_Datatype type = reversed_triple();
  MPI_Request request;
  MPI_Irecv(in, 1, type, previous, 0, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Issend(out, 1, type, next, 0, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Type_free(&type);
  for (int i = 0; i < 2; i++)
    MPI_Sendrecv(NULL, 0, MPI_INT, next, 0, NULL, 0, MPI_INT, previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
  CHECK(are_numbers(in, 3, previous));
  MPI_Barrier(WORLD);
}

static void exchanges(void) {
#if HAS_MOST_OF_4_0
  int *out = numbers(LARGE, rank), *in = numbers(LARGE, -1);
  MPI_Request request;
  MPI_Isendrecv(out, LARGE, MPI_INT, next, 0, in, LARGE, MPI_INT, previous, 0, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(are_numbers(in, LARGE, previous));
  MPI_Isendrecv_replace(in, LARGE, MPI_INT, previous, 0, next, 0, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(are_numbers(in, LARGE, rank));
  free(out);
  free(in);
#endif
}

int main(void) {
  void (*const cases[])(void) = {
      all,
      any,
      some,
      looking_leaves_the_request,
      persistent,
      cancelling,
      freed_requests_run_to_their_end,
      exchanges,
  };
  return run_cases(cases, LENGTH(cases));
}
