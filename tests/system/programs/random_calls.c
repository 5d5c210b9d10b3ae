/* random_calls SEED STEPS: a random sequence of the calls whose course cannot depend on time, with
 * declared work between them. All ranks draw the same numbers. */

#include <mpi.h>
#include <stdlib.h>
#include <tutti.h>
#include <unistd.h>

enum { most_ranks = 16, longest = 1 << 15, room = 2 * most_ranks * longest };

static double *in, *out, *exposed;
static unsigned long long state;
static MPI_Comm comm;
static MPI_Datatype sparse;
static int world_rank, rank, size, ahead, behind;

static int draw(int choices) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (int)(state >> 33) % choices;
}

/* On both sides of every limit of eager messages. */
static int length(void) {
  return 1 + draw(longest >> draw(14));
}

static void work(void) {
  const double seconds = 1e-6 * ((draw(64) + 37 * world_rank) % 64);
  const int unit = draw(5);
  if (unit == 0) tutti_compute_flops(seconds * 1e10);
  if (unit == 1) tutti_compute_seconds(seconds);
  if (unit == 2) tutti_compute_real_seconds(seconds);
  if (unit == 3) usleep((unsigned)(seconds * 1e6));
}

static void work_and_wait(int count, MPI_Request* requests) {
  work();
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static MPI_Datatype any_type(void) {
  return draw(3) ? MPI_DOUBLE : sparse;
}

static void exchange(void) {
  const int count = length(), way = draw(4);
  MPI_Datatype type = any_type();
  MPI_Request requests[2];
  if (way == 0) {
    MPI_Isendrecv(in, count, type, ahead, 1, out, count, type, behind, 1, comm, requests);
    work_and_wait(1, requests);
    return;
  }
  MPI_Irecv(out, count, type, behind, draw(2) ? 1 : MPI_ANY_TAG, comm, requests);
  (way == 1 ? MPI_Issend : MPI_Isend)(in, count, type, ahead, 1, comm, requests + 1);
  if (way == 2) MPI_Request_free(requests + 1);
  work_and_wait(2, requests);
}

static void buffered(void) {
  const int count = length();
  void* detached;
  int bytes;
  MPI_Buffer_attach(exposed, room);
  MPI_Bsend(in, count, MPI_DOUBLE, ahead, 2, comm);
  work();
  MPI_Probe(behind, 2, comm, MPI_STATUS_IGNORE);
  MPI_Recv(out, count, MPI_DOUBLE, behind, 2, comm, MPI_STATUS_IGNORE);
  MPI_Buffer_detach(&detached, &bytes);
}

static void collective(void) {
  int counts[most_ranks], starts[most_ranks], own[most_ranks], own_starts[most_ranks];
  const int count = length(), root = draw(size), gap = draw(2), way = draw(9);
  for (int i = 0, end = 0; i < size; end += counts[i++] + gap) {
    counts[i] = draw(count + 1);
    starts[i] = end;
  }
  for (int i = 0; i < size; ++i) {
    own[i] = counts[rank];
    own_starts[i] = (size - 1 - i) * counts[rank];
  }
  MPI_Datatype type = any_type();
  MPI_Request request = MPI_REQUEST_NULL;
  if (way == 0) MPI_Allreduce(MPI_IN_PLACE, out, count, MPI_DOUBLE, MPI_MAX, comm);
  if (way == 1) MPI_Ibcast(out, count, type, root, comm, &request);
  if (way == 2) MPI_Alltoall(in, count, type, out, count, type, comm);
  if (way == 3) MPI_Allgatherv(in, own[0], MPI_DOUBLE, out, counts, starts, MPI_DOUBLE, comm);
  if (way == 4) MPI_Ireduce(in, out, count, MPI_DOUBLE, MPI_SUM, root, comm, &request);
  if (way == 5)
    MPI_Alltoallv(in, counts, starts, MPI_DOUBLE, out, own, own_starts, MPI_DOUBLE, comm);
  if (way == 6) MPI_Reduce_scatter(in, out, counts, MPI_DOUBLE, MPI_SUM, comm);
  if (way == 7) MPI_Gather(in, count, type, out, count, type, root, comm);
  if (way == 8)
    MPI_Scatterv(in, counts, starts, type, rank == root ? MPI_IN_PLACE : out, own[0], type, root,
                 comm);
  work_and_wait(1, &request);
}

static void partitioned(void) {
  const int count = 1 + length() / 4;
  MPI_Datatype type = any_type();
  MPI_Request requests[2];
  MPI_Precv_init(out, 2, 2 * count, type, behind, 3, comm, MPI_INFO_NULL, requests);
  work();
  MPI_Psend_init(in, 4, count, type, ahead, 3, comm, MPI_INFO_NULL, requests + 1);
  for (int round = draw(2); round < 2; ++round) {
    MPI_Startall(2, requests);
    for (int partition = 3; partition >= 0; --partition) {
      work();
      MPI_Pready(partition, requests[1]);
    }
    work_and_wait(2, requests);
  }
  MPI_Request_free(requests);
  MPI_Request_free(requests + 1);
}

static void access_window(MPI_Win window, int target, int is_locked) {
  for (int left = 1 + draw(3); left > 0; --left) {
    const int count = length(), way = draw(is_locked ? 6 : 3);
    MPI_Datatype here = any_type(), there = any_type();
    MPI_Request request = MPI_REQUEST_NULL;
    if (way == 0) MPI_Put(in, count, here, target, 0, count, there, window);
    if (way == 1) MPI_Get(out, count, here, target, 0, count, there, window);
    if (way == 2) MPI_Accumulate(in, count, here, target, 0, count, there, MPI_SUM, window);
    if (way == 3) MPI_Rput(in, count, here, target, 0, count, there, window, &request);
    if (way == 4) MPI_Rget(out, count, here, target, 0, count, there, window, &request);
    if (way == 5) MPI_Fetch_and_op(in, out, MPI_DOUBLE, target, 0, MPI_SUM, window);
    work_and_wait(1, &request);
    if (is_locked && draw(2)) (draw(2) ? MPI_Win_flush : MPI_Win_flush_local)(target, window);
  }
}

static void one_sided(void) {
  MPI_Win window;
  MPI_Win_create(exposed, room * sizeof(double), sizeof(double), MPI_INFO_NULL, comm, &window);
  const int way = draw(4), target = draw(2) ? ahead : 0;
  if (way == 0) {
    MPI_Win_fence(0, window);
    access_window(window, target, 0);
    MPI_Win_fence(0, window);
  } else if (way == 1) {
    MPI_Group all, origin, targets;
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, 1, &behind, &origin);
    MPI_Group_incl(all, 1, &ahead, &targets);
    MPI_Win_post(origin, 0, window);
    MPI_Win_start(targets, 0, window);
    access_window(window, ahead, 0);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
  } else if (way == 2 || rank % 3 == 1) {
    work();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
    access_window(window, target, 1);
    MPI_Win_unlock(target, window);
  } else {
    MPI_Win_lock_all(0, window);
    work();
    access_window(window, target, 1);
    MPI_Win_unlock_all(window);
  }
  MPI_Win_free(&window);
}

static void file_access(void) {
  char name[] = "data-?";
  name[5] = (char)('a' + (comm == MPI_COMM_WORLD ? 0 : 1 + world_rank % 2));
  const int count = length();
  MPI_Datatype type = any_type();
  MPI_File file;
  MPI_Request request;
  MPI_File_open(comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_write_ordered(file, in, count, type, MPI_STATUS_IGNORE);
  work();
  /* The last rank reads past the end. */
  MPI_File_iread_at_all(file, (MPI_Offset)rank * count * 8, out, 2 * count, type, &request);
  work_and_wait(1, &request);
  MPI_File_read_at(file, 0, out, count, type, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

int main(int argc, char** argv) {
  void (*const steps[])(void) = {exchange,    exchange,  buffered,  collective, collective,
                                 partitioned, one_sided, one_sided, file_access};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  in = calloc(room, sizeof *in), out = calloc(room, sizeof *out);
  exposed = calloc(room, sizeof *exposed);
  MPI_Type_create_resized(MPI_DOUBLE, 0, 2 * sizeof(double), &sparse);
  MPI_Type_commit(&sparse);
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &half);

  for (int step = 0; step < atoi(argv[2]); ++step) {
    state = 1000003ULL * atoi(argv[1]) + step;
    draw(1);
    comm = draw(3) ? MPI_COMM_WORLD : half;
    void (*const take)(void) = steps[draw(sizeof steps / sizeof *steps)];
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    ahead = (rank + 1) % size, behind = (rank + size - 1) % size;
    MPI_Pcontrol(3 + step % 2);
    take();
    MPI_Pcontrol(-3 - step % 2);
  }
  MPI_Finalize();
}
