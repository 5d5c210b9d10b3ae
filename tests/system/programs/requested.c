// Two ranks whose receives end in another order than they were posted in.

#include <mpi.h>
#include <stdlib.h>

enum { LARGE = 1000000, SMALL = 8, NEVER = 99 };

int main(int argc, char** argv) {
  int rank;
  MPI_Request requests[3];
  MPI_Comm copy;
  char* data = calloc(2, LARGE);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  if (rank == 0) {
    MPI_Isend(data, 1, MPI_CHAR, 1, NEVER, copy, &requests[2]);
    MPI_Cancel(&requests[2]);
    MPI_Isend(data, LARGE, MPI_CHAR, 1, 0, copy, &requests[0]);
    MPI_Isend(data, SMALL, MPI_CHAR, 1, 0, copy, &requests[1]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Send(data, 2 * SMALL, MPI_CHAR, 1, 0, copy);
  } else {
    MPI_Irecv(data, LARGE, MPI_CHAR, 0, 0, copy, &requests[0]);
    MPI_Irecv(data + LARGE, SMALL, MPI_CHAR, 0, 0, copy, &requests[1]);
    MPI_Irecv(data + LARGE + SMALL, 1, MPI_CHAR, 0, NEVER + 1, copy, &requests[2]);
    MPI_Cancel(&requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Recv(data, LARGE, MPI_CHAR, 0, 0, copy, MPI_STATUS_IGNORE);
  }
  MPI_Comm_free(&copy);
  MPI_Finalize();
  free(data);
  return 0;
}
