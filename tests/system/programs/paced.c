/* paced SCENE: programs whose course depends more and more on time or place. Rank 0 prints. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char data[1 << 20];
static int rank, size;

static void spin(long rounds) {
  for (volatile long round = 0; round < rounds; ++round) {
  }
}

static void shift(int bytes, int times) {
  while (times-- > 0)
    MPI_Sendrecv_replace(data, bytes, MPI_CHAR, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int as_first_rank_says(int verdict) {
  MPI_Bcast(&verdict, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return verdict;
}

static void steps(int reads_clock) {
  for (int step = 0; step < 4; ++step) {
    if (reads_clock) MPI_Wtime();
    spin(200000);
    MPI_Barrier(MPI_COMM_WORLD);
    shift(20000, 1);
  }
}

static void timed(FILE* output) {
  const double start = MPI_Wtime();
  MPI_Pcontrol(1, "steps");
  steps(0);
  MPI_Pcontrol(-1, "steps");
  if (rank == 0) fprintf(output, "took 0 s\ntook %.12f s\n", MPI_Wtime() - start);
  usleep(1000);
}

static void until_deadline(void) {
  const double start = MPI_Wtime();
  do
    shift(1, 10);
  while (as_first_rank_says(MPI_Wtime() - start < 200e-6));
}

/* The latency decides its course, and the bandwidth its time. */
static void probe(void) {
  const double start = MPI_Wtime();
  shift(1, 10);
  shift(sizeof data, as_first_rank_says(MPI_Wtime() - start > 100e-6) ? 9 : 10);
}

static void choose_the_faster(void) {
  const double start = MPI_Wtime();
  shift(1, 40);
  const double between = MPI_Wtime();
  shift(sizeof data, 1);
  shift(1, as_first_rank_says(between - start < MPI_Wtime() - between) ? 1 : 2);
}

/* Rank 1 is slow to answer unless the network is slower still. */
static void farm(void) {
  MPI_Status status;
  int task = 0;
  for (int next = 1; rank == 0 && next < 20 + size; ++next) {
    MPI_Recv(data, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    task = next <= 20 ? next : 0;
    MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
  }
  while (rank > 0) {
    MPI_Send(data, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    MPI_Recv(&task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (task == 0) break;
    if (rank == 1) usleep(20000);
  }
}

static void from_anyone(void) {
  for (int step = 0; step < 4; ++step) {
    spin(200000);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Sendrecv(data, 8, MPI_CHAR, (rank + 1) % size, step, data + 8, 8, MPI_CHAR, MPI_ANY_SOURCE,
                 step, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

static void within_hosts(void) {
  MPI_Comm host;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Bcast(data, sizeof data, MPI_CHAR, 0, host);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char* scene = argv[1];
  if (!strcmp(scene, "plain")) steps(0);
  if (!strcmp(scene, "timed")) timed(stdout);
  if (!strcmp(scene, "logged")) timed(fopen("times", "a"));
  if (!strcmp(scene, "timers")) steps(1);
  if (!strcmp(scene, "deadline")) until_deadline();
  if (!strcmp(scene, "probe")) probe();
  if (!strcmp(scene, "chooser")) choose_the_faster();
  if (!strcmp(scene, "farm")) farm();
  if (!strcmp(scene, "anyone")) from_anyone();
  if (!strcmp(scene, "hosts")) within_hosts();
  if (!strcmp(scene, "result") && rank == 0) fputs("42\n", fopen("result", "w"));
  for (int word = 2; rank == 0 && word < argc; ++word)
    printf("%s|", argv[word]);
  MPI_Finalize();
  return 0;
}
