/* Loops of polls and of clock readings, and messages that overtake each other. Rank 0 prints what
 * it has seen.
 *
 *   polling wait|loop|spin|time_out|race WAY NUMBER */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

#ifndef STATIC_BYTES
#define STATIC_BYTES 1
#endif

char static_data[STATIC_BYTES];
static int rank, ranks, number, found, *data;
static long polls;

static void probe(void) {
  MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, MPI_STATUS_IGNORE);
}

static int receive_from(int source) {
  MPI_Status status;
  MPI_Recv(data, 1 << 16, MPI_INT, source, 0, WORLD, &status);
  return status.MPI_SOURCE;
}

static double time_of_day(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)(now.tv_sec % 1000000) + 1e-6 * (double)now.tv_usec;
}

static double monotonic_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

__attribute__((noinline)) static double wall_time(void) {
  volatile double now = MPI_Wtime();
  return now;
}

__attribute__((noinline)) static void spin_for(double seconds, double (*clock)(void)) {
  const double start = clock();
  while (clock() - start < seconds) {
  }
}

/* The last rank sleeps for NUMBER seconds and then tells the others. */
static void wait_for_news(const char* way) {
  MPI_Request requests[2];
  int index = 0;
  if (rank == ranks - 1) {
    sleep(number);
    for (int peer = 0; peer < rank; peer++)
      MPI_Send(data, 0, MPI_INT, peer, 0, WORLD);
    return;
  }
  if (!strcmp(way, "test") || !strcmp(way, "two_tests")) {
    MPI_Irecv(data, 0, MPI_INT, ranks - 1, 0, WORLD, requests);
    MPI_Irecv(data, 0, MPI_INT, ranks - 1, 1, WORLD, requests + 1);
    const int tested = strcmp(way, "test") ? 2 : 1;
    for (; !found; index = (index + 1) % tested)
      MPI_Test(requests + index, &found, MPI_STATUS_IGNORE);
    MPI_Cancel(requests + 1);
    MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
    return;
  }
  if (!strcmp(way, "probe")) MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
  if (!strcmp(way, "iprobe"))
    while (!found)
      probe();
  if (!strcmp(way, "counting"))
    for (; !found; polls++)
      probe();
  if (!strcmp(way, "timed"))
    while (!found && MPI_Wtime() < 2 * number)
      probe();
  receive_from(ranks - 1);
}

__attribute__((noinline)) static double probe_for(double seconds) {
  const double start = MPI_Wtime();
  for (found = 0; !found && MPI_Wtime() - start < seconds;)
    probe();
  return MPI_Wtime() - start;
}

/* One loop is ended by a message, and then twice by its deadline of NUMBER seconds. */
static void time_out(void) {
  if (rank > 0) {
    sleep(1);
    MPI_Send(data, 0, MPI_INT, 0, 0, WORLD);
    return;
  }
  printf("%.9f ", probe_for(number));
  receive_from(1);
  printf("%.9f ", probe_for(number));
  printf("%.9f ", probe_for(number));
}

/* Rank 0 loops NUMBER times while the others sleep. */
static void loop_alone(const char* way) {
  if (rank > 0) return (void)sleep(1000);
  MPI_Request requests[100];
  for (int i = 0; i < 100; i++)
    MPI_Irecv(data, 0, MPI_INT, 1, 0, WORLD, requests + i);
  for (polls = 0; polls < number; polls++) {
    if (!strcmp(way, "probes")) probe();
    if (!strcmp(way, "testalls")) MPI_Testall(100, requests, &found, MPI_STATUSES_IGNORE);
    if (!strcmp(way, "readings")) MPI_Wtime();
    if (!strcmp(way, "spins")) spin_for(1e-3, wall_time);
  }
  for (int i = 0; i < 100; i++)
    MPI_Cancel(requests + i);
  MPI_Waitall(100, requests, MPI_STATUSES_IGNORE);
}

/* The far rank 1 sends NUMBER integers at once, and the near rank 2 a little later. */
static void race(const char* way) {
  if (rank == 2) usleep(100);
  if (rank > 0) return (void)MPI_Send(data, number, MPI_INT, 0, 0, WORLD);
  if (!strcmp(way, "midway")) usleep(500);
  if (!strcmp(way, "afterwards")) sleep(1);
  if (!strcmp(way, "named_first")) receive_from(1);
  if (!strcmp(way, "probed")) MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
  const double began = MPI_Wtime();
  printf("%d %.9f ", receive_from(MPI_ANY_SOURCE), began);
  if (strcmp(way, "named_first")) receive_from(MPI_ANY_SOURCE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  data = calloc(1 << 16, sizeof *data);
  number = atoi(argv[3]);
  if (!strcmp(argv[1], "wait")) wait_for_news(argv[2]);
  if (!strcmp(argv[1], "loop")) loop_alone(argv[2]);
  if (!strcmp(argv[1], "time_out")) time_out();
  if (!strcmp(argv[1], "race")) race(argv[2]);
  if (!strcmp(argv[1], "spin"))
    spin_for(number, !strcmp(argv[2], "wtime")       ? wall_time
                     : !strcmp(argv[2], "monotonic") ? monotonic_time
                                                     : time_of_day);
  if (rank == 0) printf("%.9f\n", MPI_Wtime());
  MPI_Finalize();
  return 0;
}
