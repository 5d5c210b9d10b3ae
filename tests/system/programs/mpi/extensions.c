/* MPICH's extensions, as of its version 5. */
#include "check.h"

static int destroyed;

static void destroy(void* state) {
  destroyed += *(int*)state;
}

static void add_scaled(void* in, void* inout, MPI_Count count, MPI_Datatype type, void* factor) {
  for (MPI_Count i = 0; i < count && type == MPI_INT; i++)
    ((int*)inout)[i] += *(int*)factor * ((int*)in)[i];
}

static void note_error(MPI_Comm comm, int code, void* noted) {
  if (comm == MPI_COMM_SELF) *(int*)noted = class_of(code);
}

static void callbacks_with_state(void) {
  int factor = 10, in = 3, inout = 4, noted = 0;
  MPI_Op op;
  MPIX_Op_create_x(add_scaled, destroy, 1, &factor, &op);
  MPI_Reduce_local(&in, &inout, 1, MPI_INT, op);
  CHECK(inout == 34 && destroyed == 0);
  MPI_Op_free(&op);
  CHECK(destroyed == 10);

  MPI_Errhandler handler;
  MPIX_Comm_create_errhandler_x(note_error, NULL, &noted, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  MPI_Request request;
  CHECK(MPIX_Isend_enqueue(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request) != MPI_SUCCESS);
  CHECK(noted == MPI_ERR_OTHER);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
}

static void segments(void) {
  MPI_Datatype type;
  MPI_Count count, bytes;
  MPIX_Iov list[4];
  MPI_Type_vector(3, 2, 5, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPIX_Type_iov_len(type, 20, &count, &bytes);
  CHECK(count == 2 && bytes == 16);
  MPIX_Type_iov(type, 1, list, 4, &count);
  CHECK(count == 2 && list[0].iov_base == (void*)20 && list[1].iov_base == (void*)40);
  CHECK(list[0].iov_len == 8 && list[1].iov_len == 8);
  MPI_Type_free(&type);
}

static void descriptions(void) {
  const unsigned char value[] = {0xcd, 0x04};
  char text[9];
  int found, major, minor;
  MPI_Info info;
  MPI_Info_create(&info);
  MPIX_Info_set_hex(info, "key", value, 2);
  MPI_Info_get(info, "key", 8, text, &found);
  CHECK(found && strcmp(text, "CD04") == 0);
  MPI_Info_free(&info);
  MPI_Abi_get_version(&major, &minor);
  CHECK(major == -1 && MPI_Comm_fromint(MPI_Comm_toint(WORLD)) == WORLD);
}

/* Each message reaches its own stream, although the other is received first. */
static void streams(void) {
  MPIX_Stream own[2], found;
  MPI_Comm comm;
  MPI_Request requests[4];
  int sent[] = {rank, -rank}, got[2];
  for (int i = 0; i < 2; i++)
    MPIX_Stream_create(MPI_INFO_NULL, &own[i]);
  MPIX_Stream_comm_create_multiplex(WORLD, 2, own, &comm);
  MPIX_Comm_get_stream(comm, 1, &found);
  CHECK(found == own[1]);
  for (int i = 0; i < 2; i++) {
    MPIX_Stream_isend(&sent[i], 1, MPI_INT, next, 0, comm, i, i, &requests[i]);
    MPIX_Stream_irecv(&got[1 - i], 1, MPI_INT, previous, 0, comm, 1 - i, 1 - i, &requests[2 + i]);
  }
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  CHECK(got[0] == previous && got[1] == -previous);
  MPI_Comm_free(&comm);
  for (int i = 0; i < 2; i++)
    MPIX_Stream_free(&own[i]);
  CHECK(own[0] == MPIX_STREAM_NULL);
}

typedef struct {
  int polls_left;
  MPI_Request request;
} Task;

static int query(void* task, MPI_Status* status) {
  return MPI_SUCCESS;
}

static int release(void* task) {
  return MPI_SUCCESS;
}

static int cancel(void* task, int complete) {
  return MPI_SUCCESS;
}

static int step(void* state, MPI_Status* status) {
  Task* task = (Task*)state;
  if (--task->polls_left == 0) MPI_Grequest_complete(task->request);
  return MPI_SUCCESS;
}

static int step_async(MPIX_Async_thing thing) {
  Task* task = (Task*)MPIX_Async_get_state(thing);
  step(task, NULL);
  return task->polls_left == 0 ? MPIX_ASYNC_DONE : MPIX_ASYNC_NOPROGRESS;
}

static void polling(void) {
  Task task = {500};
  MPI_Grequest_start(query, release, cancel, NULL, &task.request);
  MPIX_Async_start(step_async, &task, MPIX_STREAM_NULL);
  MPIX_Stream_progress(MPIX_STREAM_NULL);
  CHECK(task.polls_left < 500 && !MPIX_Request_is_complete(task.request));
  MPI_Request request = task.request;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(task.polls_left == 0);

  task.polls_left = 3;
  MPIX_Grequest_start(query, release, cancel, step, NULL, &task, &task.request);
  request = task.request;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(task.polls_left == 0);
}

int main(void) {
  void (*const cases[])(void) = {callbacks_with_state, segments, descriptions, streams, polling};
  return run_cases(cases, LENGTH(cases));
}
