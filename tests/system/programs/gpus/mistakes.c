/* mistakes NAME: each hangs a real NCCL, or spoils its data. */
#include "job.h"

int main(int argc, char** argv) {
  CHECK(argc == 2);
  start_job(1);
#define IS(name) (strcmp(argv[1], name) == 0)
  ncclComm_t comm = comms[0], other;
  cudaStream_t stream = streams[0];
  const int is_odd = rank == 1;
  float* x;
  OK(cudaMalloc((void**)&x, 1 << 20));
  OK(ncclCommSplit(comm, 0, 0, &other, NULL));

  if (IS("counts")) ncclAllReduce(x, x, is_odd ? 200 : 100, ncclFloat, ncclSum, comm, stream);
  if (IS("types")) ncclAllReduce(x, x, 100, is_odd ? ncclInt : ncclFloat, ncclSum, comm, stream);
  if (IS("roots")) ncclBcast(x, 100, ncclFloat, is_odd, comm, 0);
  if (IS("order")) {
    if (is_odd) ncclBcast(x, 100, ncclFloat, 0, comm, stream);  /* early */
    ncclAllReduce(x, x, 100, ncclFloat, ncclSum, comm, stream); /* in order */
  }
  if (IS("crossed") || IS("polled")) {
    ncclAllReduce(x, x, 100, ncclFloat, ncclSum, is_odd ? other : comm, stream); /* first */
    ncclAllReduce(x, x, 100, ncclFloat, ncclSum, is_odd ? comm : other, stream); /* second */
    while (IS("polled") && cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
  }
  for (int turn = 0; turn < 2 && (IS("apart") || IS("alike")); ++turn) {
    const int is_other = turn != (is_odd && IS("apart"));
    ncclAllReduce(x, x, 100, ncclFloat, ncclSum, is_other ? other : comm,
                  is_other ? cudaStreamPerThread : stream);
  }
  if ((IS("absent") || IS("aborted")) && !is_odd) {
    ncclAllReduce(x, x, 100, ncclFloat, ncclSum, other, stream); /* without one */
    if (IS("aborted")) OK(ncclCommAbort(other));
  }
  if (IS("ungrouped")) {
    ncclSend(x, 1 << 18, ncclFloat, (rank + 1) % ranks, comm, stream); /* alone */
    ncclRecv(x, 1 << 18, ncclFloat, (rank + ranks - 1) % ranks, comm, stream);
  }
  if (IS("message") && rank == 0) ncclSend(x, 100, ncclFloat, 1, comm, stream);
  if (IS("message") && rank == 1) ncclRecv(x, 200, ncclFloat, 0, comm, stream);
  if (IS("split") && !is_odd) ncclCommSplit(comm, 0, 0, &other, NULL); /* partly */
  if (IS("gone")) {
    ncclAllReduce(x, x, 1 << 18, ncclFloat, ncclSum, comm, stream);
    MPI_Finalize();
    return is_odd ? 0 : cudaDeviceSynchronize();
  }
  if (IS("overrun")) return ncclAllGather(x, x, 1 << 18, ncclFloat, comm, stream);

  OK(cudaStreamSynchronize(stream));
  OK(cudaFree(x));
  MPI_Barrier(MPI_COMM_WORLD);
  return end_job();
}
