/* A second thread of rank 1 waits for a long message while the first sleeps and then joins it.
 * Rank 0 sends after MICROSECONDS, and rank 1 prints when it is done.
 *
 *   receiving_thread BYTES MICROSECONDS */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int bytes;

static void* receive(void* data) {
  MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return NULL;
}

int main(int argc, char** argv) {
  int rank, level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  bytes = atoi(argv[1]);
  void* data = calloc(1, bytes);
  if (rank == 0) {
    usleep(atoi(argv[2]));
    MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  } else {
    pthread_t thread;
    pthread_create(&thread, NULL, receive, data);
    usleep(1000);
    usleep(1000);
    pthread_join(thread, NULL);
    printf("%.12f\n", MPI_Wtime());
  }
  MPI_Finalize();
  return 0;
}
