/* Prints how NCCL behaves on one GPU. one_gpu.txt is what NCCL 2.28 prints on a real H200, built
 * with `nvcc -x cu --cudart shared -lnccl`. */
#include <nccl.h>
#include <stdio.h>

#include "kernels.h"

#define SHOW(call) printf("%s: %d\n", #call, (int)(call))

int main(void) {
  ncclComm_t comm, other, pair[2];
  ncclUniqueId id;
  ncclRedOp_t triple;
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  ncclResult_t state;
  cudaStream_t a, b;
  int *x, number, three = 3, twice[2] = {0, 0};
  cudaStreamCreate(&a), cudaStreamCreate(&b);
  cudaMallocHost((void**)&x, 64);
  x[0] = 5, x[1] = x[2] = x[3] = x[4] = 0;

  ncclGetUniqueId(&id);
  SHOW(ncclCommInitRank(&comm, 1, id, 1));
  SHOW(ncclCommInitRank(&comm, 0, id, 0));
  SHOW(ncclCommInitRank(&comm, 1, id, 0));
  SHOW(ncclCommCount(0, &number));
  SHOW(ncclGroupEnd());
  SHOW(ncclAllReduce(x, x, 1, ncclNumTypes, ncclSum, comm, a));
  SHOW(ncclAllReduce(x, x, 1, ncclInt, (ncclRedOp_t)77, comm, a));
  SHOW(ncclAllReduce(x, x, 1, ncclInt, ncclSum, 0, a));
  SHOW(ncclAllReduce(0, 0, 0, ncclInt, ncclSum, comm, a));
  SHOW(ncclBroadcast(x, x, 1, ncclInt, 1, comm, a));
  SHOW(ncclSend(x, 1, ncclInt, 1, comm, a));

  SHOW(ncclRedOpCreatePreMulSum(&triple, &three, ncclInt, ncclScalarHostImmediate, comm));
  SHOW(ncclAllReduce(x, x, 1, ncclFloat, triple, comm, a));
  ncclGroupStart();
  SHOW(ncclAllReduce(x, x + 1, 1, ncclInt, triple, comm, a));
  SHOW(ncclRedOpDestroy(triple, comm));
  SHOW(ncclGroupEnd());
  SHOW(ncclRedOpDestroy(triple, comm));
  SHOW(ncclRedOpDestroy(ncclSum, comm));
  cudaStreamSynchronize(a);
  SHOW(x[1]);

  /* A bad call spoils its group. */
  ncclGroupStart();
  SHOW(ncclSend(x, 1, ncclInt, 0, comm, a));
  SHOW(ncclRecv(x + 2, 1, ncclInt, 0, comm, a));
  SHOW(ncclRecv(x + 2, 1, ncclInt, 9, comm, a));
  SHOW(ncclGroupEnd());
  cudaStreamSynchronize(a);
  SHOW(x[2]);

  /* Groups nest, and one over two streams waits for both. The first round only warms up. */
  for (int round = 0; round < 2; ++round) {
    cudaDeviceSynchronize();
    x[3] = 0;
    keep_busy(b);
    ncclGroupStart(), ncclGroupStart();
    ncclSend(x, 1, ncclInt, 0, comm, a), ncclRecv(x + 3, 1, ncclInt, 0, comm, b);
    SHOW(ncclGroupEnd());
    SHOW(cudaStreamQuery(a));
    SHOW(ncclGroupEnd());
  }
  SHOW(cudaStreamQuery(a));
  cudaStreamSynchronize(a);
  SHOW(x[3]);

  /* The operations of one communicator keep their order across streams. */
  cudaDeviceSynchronize();
  x[3] = 0;
  keep_busy(a);
  ncclGroupStart(), ncclSend(x, 1, ncclInt, 0, comm, a), ncclRecv(x + 3, 1, ncclInt, 0, comm, a);
  ncclGroupEnd();
  ncclGroupStart(), ncclSend(x + 3, 1, ncclInt, 0, comm, b),
      ncclRecv(x + 4, 1, ncclInt, 0, comm, b);
  ncclGroupEnd();
  cudaStreamSynchronize(b);
  SHOW(x[4]);

  SHOW(ncclCommSplit(comm, NCCL_SPLIT_NOCOLOR, 0, &other, 0));
  SHOW(other == 0);
  SHOW(ncclCommDestroy(0));
  SHOW(ncclCommInitAll(pair, 2, twice));
  ncclGetUniqueId(&id);
  config.blocking = 0;
  SHOW(ncclCommInitRankConfig(&other, 1, id, 0, &config));
  do
    ncclCommGetAsyncError(other, &state);
  while (state == ncclInProgress);
  SHOW(state);
  SHOW(ncclCommAbort(other));
  config.magic = 0;
  SHOW(ncclCommInitRankConfig(&other, 1, id, 0, &config));
  SHOW(ncclSend(x, 1, ncclInt, 0, comm, a));
  SHOW(ncclCommDestroy(comm));
  return 0;
}
