// bad_buffers CALL COUNT, on two ranks: rank 1 gives the call a buffer of one page.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "../fibers/check.h"

int main(int argc, char** argv) {
  start(&argc, &argv);
  const int count = atoi(argv[2]);
  char* data = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (rank == 1) mprotect(data + 4096, count - 4096, PROT_NONE);
  MPI_Request request = MPI_REQUEST_NULL;
  if (strcmp(argv[1], "allreduce") == 0) {
    MPI_Allreduce(MPI_IN_PLACE, data, count / 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  } else if ((strcmp(argv[1], "send") == 0) == (rank == 1)) {
    MPI_Isend(data, count, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
  } else {
    MPI_Irecv(data, count, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
