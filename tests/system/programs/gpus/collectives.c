/* collectives GPUS COUNT: checks every NCCL call against a formula, with so many GPUs a rank. */
#include "job.h"

enum {
  allreduce,
  reduce,
  reduce_scatter,
  allgather,
  broadcast,
  alltoall,
  gather,
  scatter,
  ring,
  kinds
};
static size_t count;
static int *in[8], *out[8], *host;

static int value(int member, size_t index) {
  return member * 1000003 + (int)index * 7;
}
static int total(size_t index) {
  return 1000003 * (members * (members - 1) / 2) + (int)index * 7 * members;
}

/* Where the small buffer lies in the large one. */
static size_t own_share(int me, int applies) {
  return applies ? me * count : 0;
}

static void call(int kind, int in_place, int g, int root) {
  const int me = rank * gpus + g;
  const int* from = in[g] + own_share(me, in_place && (kind == allgather || kind == gather));
  int* to = !in_place ? out[g] : in[g] + own_share(me, kind == reduce_scatter || kind == scatter);
  ncclComm_t comm = comms[g];
  cudaStream_t stream = streams[g];
  if (kind == allreduce) OK(ncclAllReduce(from, to, count, ncclInt, ncclSum, comm, stream));
  if (kind == reduce)
    OK(ncclReduce(from, me == root ? to : 0, count, ncclInt, ncclSum, root, comm, stream));
  if (kind == reduce_scatter)
    OK(ncclReduceScatter(from, to, count, ncclInt, ncclSum, comm, stream));
  if (kind == allgather) OK(ncclAllGather(from, to, count, ncclInt, comm, stream));
  if (kind == broadcast)
    OK(ncclBroadcast(me == root ? from : 0, to, count, ncclInt, root, comm, stream));
  if (kind == alltoall) OK(ncclAlltoAll(from, to, count, ncclInt, comm, stream));
  if (kind == gather) OK(ncclGather(from, to, count, ncclInt, root, comm, stream));
  if (kind == scatter) OK(ncclScatter(from, to, count, ncclInt, root, comm, stream));
  if (kind == ring) {
    OK(ncclSend(from, count, ncclInt, (me + 1) % members, comm, stream));
    OK(ncclRecv(to, count, ncclInt, (me + members - 1) % members, comm, stream));
  }
}

static void verify(int kind, int in_place, int g, int root) {
  const int me = rank * gpus + g;
  OK(cudaMemcpyAsync(host, in_place ? in[g] : out[g], members * count * 4, cudaMemcpyDefault,
                     streams[g]));
  OK(cudaStreamSynchronize(streams[g]));
  const int* own = host + own_share(me, in_place && (kind == reduce_scatter || kind == scatter));
  for (size_t i = 0; i < count; ++i) {
    if (kind == allreduce || (kind == reduce && me == root)) CHECK(own[i] == total(i));
    if (kind == reduce_scatter) CHECK(own[i] == total(me * count + i));
    if (kind == broadcast) CHECK(own[i] == value(root, i));
    if (kind == scatter) CHECK(own[i] == value(root, me * count + i));
    if (kind == ring) CHECK(own[i] == value((me + members - 1) % members, i));
    for (int m = 0; m < members; ++m) {
      if (kind == allgather || (kind == gather && me == root))
        CHECK(own[m * count + i] == value(m, own_share(m, in_place) + i));
      if (kind == alltoall) CHECK(own[m * count + i] == value(m, me * count + i));
    }
  }
}

static void fill(int g) {
  for (size_t i = 0; i < members * count; ++i)
    host[i] = value(rank * gpus + g, i);
  OK(cudaMemsetAsync(out[g], 0xFF, members * count * 4, streams[g]));
  OK(cudaMemcpyAsync(in[g], host, members * count * 4, cudaMemcpyHostToDevice, streams[g]));
}

static void call_on_all(int kind, int in_place, int root) {
  OK(ncclGroupStart());
  for (int g = 0; g < gpus; ++g)
    call(kind, in_place, g, root);
  OK(ncclGroupEnd());
}

static void replay_a_graph(void) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable[8];
  for (int g = 0; g < gpus; ++g)
    OK(cudaStreamBeginCapture(streams[g], cudaStreamCaptureModeGlobal));
  call_on_all(allreduce, 0, 0);
  for (int g = 0; g < gpus; ++g) {
    OK(cudaStreamEndCapture(streams[g], &graph));
    OK(cudaGraphInstantiate(&runnable[g], graph, 0));
  }
  for (int round = 0; round < 2; ++round) {
    for (int g = 0; g < gpus; ++g) {
      fill(g);
      OK(cudaGraphLaunch(runnable[g], streams[g]));
    }
    for (int g = 0; g < gpus; ++g)
      verify(allreduce, 0, g, 0);
  }
}

/* Even and odd members, each in reverse. */
static void split_and_gather(void) {
  ncclComm_t parts[8];
  int size, place;
  OK(ncclGroupStart());
  for (int g = 0, me = rank * gpus; g < gpus; ++g, ++me)
    OK(ncclCommSplit(comms[g], me % 2, -me, &parts[g], NULL));
  OK(ncclGroupEnd());
  for (int g = 0; g < gpus; ++g)
    fill(g);
  OK(ncclGroupStart());
  for (int g = 0; g < gpus; ++g)
    OK(ncclAllGather(in[g], out[g], 1, ncclInt, parts[g], streams[g]));
  OK(ncclGroupEnd());
  for (int g = 0, me = rank * gpus; g < gpus; ++g, ++me) {
    OK(ncclCommCount(parts[g], &size));
    OK(ncclCommUserRank(parts[g], &place));
    CHECK(size == (members + 1 - me % 2) / 2 && place == size - 1 - me / 2);
    OK(cudaMemcpyAsync(host, out[g], size * 4, cudaMemcpyDefault, streams[g]));
    for (int m = 0; m < size; ++m)
      CHECK(host[m] == value(2 * (size - 1 - m) + me % 2, 0));
    OK(ncclCommDestroy(parts[g]));
  }
}

/* Without member 0, and without blocking. */
static void shrink(void) {
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  ncclComm_t rest[8];
  ncclResult_t state;
  int gone = 0, place;
  config.blocking = 0;
  for (int g = rank == 0; g < gpus; ++g)
    CHECK(ncclCommShrink(comms[g], &gone, 1, &rest[g], &config, 0) == ncclInProgress);
  for (int g = rank == 0; g < gpus; ++g) {
    do
      OK(ncclCommGetAsyncError(rest[g], &state));
    while (state == ncclInProgress);
    OK(ncclCommUserRank(rest[g], &place));
    CHECK(place == rank * gpus + g - 1);
  }
}

static void use_mpi_on_the_device(void) {
  CHECK(MPIX_Query_cuda_support());
  fill(0);
  OK(cudaStreamSynchronize(streams[0]));
  MPI_Allreduce(in[0], out[0], 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  OK(cudaMemcpy(host, out[0], 4, cudaMemcpyDeviceToHost));
  CHECK(host[0] == value(members - gpus, 0));
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  start_job(atoi(argv[1]));
  count = atoi(argv[2]);
  host = malloc(members * count * 4);
  for (int g = 0, device; g < gpus; ++g) {
    OK(ncclCommCuDevice(comms[g], &device));
    OK(cudaSetDevice(device));
    OK(cudaMalloc((void**)&in[g], members * count * 4));
    OK(ncclMemAlloc((void**)&out[g], members * count * 4));
  }
  for (int kind = 0; kind < kinds; ++kind) {
    for (int in_place = 0; in_place <= (kind != ring); ++in_place) {
      const int root = (kind + 5 * in_place) % members;
      for (int g = 0; g < gpus; ++g)
        fill(g);
      call_on_all(kind, in_place, root);
      for (int g = 0; g < gpus; ++g)
        verify(kind, in_place, g, root);
    }
  }
  replay_a_graph();
  split_and_gather();
  shrink();
  use_mpi_on_the_device();
  if (rank == 0) puts("right");
  return end_job();
}
