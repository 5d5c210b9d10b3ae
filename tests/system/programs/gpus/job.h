/* A communicator of all GPUs, as programs with MPI make it. */
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds)                                                  \
  do {                                                                \
    if (!(holds)) printf("line %d: %s\n", __LINE__, #holds), exit(1); \
  } while (0)
#define OK(call) CHECK((int)(call) == 0)

static int rank, ranks, gpus, members;
static ncclComm_t comms[8];
static cudaStream_t streams[8];

static void start_job(int gpus_of_rank) {
  MPI_Comm node;
  ncclUniqueId id;
  int local;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &local);
  gpus = gpus_of_rank;
  members = ranks * gpus;
  if (rank == 0) OK(ncclGetUniqueId(&id));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  OK(ncclGroupStart());
  for (int g = 0; g < gpus; ++g) {
    OK(cudaSetDevice(local * gpus + g));
    OK(cudaStreamCreate(&streams[g]));
    OK(ncclCommInitRank(&comms[g], members, id, rank * gpus + g));
  }
  OK(ncclGroupEnd());
}

static int end_job(void) {
  for (int g = 0; g < gpus; ++g)
    OK(ncclCommDestroy(comms[g]));
  return MPI_Finalize();
}
