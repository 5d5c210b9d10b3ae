/* timed BYTES [overlap]: the seconds of an all-reduce, as nccl-tests times it. With the last word:
 * of one beside a kernel and a sleep of the host, by events. Then the seconds of a copy. */
#include <unistd.h>

#include "job.h"
#include "kernels.h"

int main(int argc, char** argv) {
  start_job(1);
  const size_t bytes = atol(argv[1]);
  void *in, *out, *pinned;
  cudaEvent_t start, end;
  float milliseconds;
  OK(cudaMalloc(&in, bytes));
  OK(cudaMalloc(&out, bytes));
  OK(cudaMallocHost(&pinned, bytes));
  cudaEventCreate(&start), cudaEventCreate(&end);
  OK(ncclAllReduce(in, out, bytes / 4, ncclFloat, ncclSum, comms[0], streams[0]));
  cudaDeviceSynchronize();
  MPI_Barrier(MPI_COMM_WORLD);

  double seconds = -MPI_Wtime();
  cudaEventRecord(start, streams[0]);
  for (int call = 0; call < 20; ++call)
    OK(ncclAllReduce(in, out, bytes / 4, ncclFloat, ncclSum, comms[0], streams[0]));
  cudaEventRecord(end, streams[0]);
  if (argc > 2) OK(keep_busy(cudaStreamPerThread) || usleep(1000000));
  while (cudaStreamQuery(streams[0]) == cudaErrorNotReady) {
  }
  seconds += MPI_Wtime();
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  if (argc > 2) seconds = milliseconds / 1e3;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

  if (rank == 0) {
    const double before = MPI_Wtime();
    OK(cudaMemcpy(pinned, out, bytes, cudaMemcpyDeviceToHost));
    printf("%g %g\n", seconds / ranks / 20, MPI_Wtime() - before);
  }
  return end_job();
}
