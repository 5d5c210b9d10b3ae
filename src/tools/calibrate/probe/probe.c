/* Measures a cluster for `tutti calibrate`.
 *
 *   mpicc -O2 probe.c -o probe
 *   mpirun -n RANKS ./probe > probe.txt
 *
 * Run it on quiet nodes, with as many ranks on each as your programs have, in blocks and bound to
 * the cores in order. Two nodes will do; 8 from different parts of the network show more. On one
 * node it measures shared memory alone. It takes less than a minute. */
#define _POSIX_C_SOURCE 199309L
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common.h"
#include "inside.h"
#include "mix.h"
#include "protocol.h"

enum { MOST_EXPERIMENTS = 23, MOST_SIZES = 18, MOST_PASSES = 7, MOST_ROUNDS = 200 };

static const char* const names[] = {"pingpong", "stream",    "swap",      "streams", "swaps",
                                    "ring",     "allreduce", "allgather", "alltoall"};

typedef struct {
  Pattern pattern;
  int distance;
} Experiment;

typedef struct {
  Experiment experiment;
  int bytes, rounds;
  double times[MOST_PASSES];
} Case;

static const double sample_seconds = 0.04, budget_seconds = 50;
static const double enough_seconds = 15, shortest_work = 1e-5;

static Case cases[MOST_EXPERIMENTS * MOST_SIZES];
static int case_count;

/* Takes the first sample of each size. Sizes grow until a round is long, or time is up. */
static void explore(Experiment experiment, double seconds) {
  const double start = MPI_Wtime();
  const int most_bytes = experiment.pattern >= ALLGATHER ? LARGEST / size : LARGEST;
  const int growth = size > 2 ? 4 : 2;
  time_rounds(experiment.pattern, experiment.distance, 8, 1); /* This makes the connections. */
  for (int bytes = 8; bytes <= most_bytes; bytes *= bytes < 512 ? 8 : growth) {
    int rounds = 1;
    double time;
    while ((time = time_rounds(experiment.pattern, experiment.distance, bytes, rounds)) <
               sample_seconds / 2 &&
           rounds < MOST_ROUNDS)
      rounds = rounds * 3 < MOST_ROUNDS ? rounds * 3 : MOST_ROUNDS;
    cases[case_count++] = (Case){experiment, bytes, rounds, {time}};
    const double next_end = largest(MPI_Wtime() - start) + growth * time / rounds;
    if (time / rounds > longest_round_seconds || next_end > seconds) return;
  }
}

/* A case's samples lie far apart, so that a disturbance of some seconds spoils only one. */
static void repeat_cases(double start) {
  int passes = 1;
  for (;
       passes < SAMPLES || (passes < MOST_PASSES && largest(MPI_Wtime() - start) < enough_seconds);
       passes++) {
    for (Case* each = cases; each < cases + case_count; each++) {
      const Experiment experiment = each->experiment;
      if (each->rounds > 3) time_rounds(experiment.pattern, experiment.distance, each->bytes, 1);
      each->times[passes] =
          time_rounds(experiment.pattern, experiment.distance, each->bytes, each->rounds);
    }
  }
  for (Case* each = cases; each < cases + case_count && rank == 0; each++) {
    const Experiment experiment = each->experiment;
    if (experiment.pattern >= ALLREDUCE)
      printf("collective %s", names[experiment.pattern]);
    else
      printf("%s %d", names[experiment.pattern], experiment.distance);
    printf(" %d %d %.6e\n", each->bytes, each->rounds, median(each->times, passes));
  }
}

/* Inside MPI, so that the library finishes its work. */
static void rest(double seconds) {
  int found;
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;)
    MPI_Iprobe(MPI_ANY_SOURCE, DATA_TAG, WORLD, &found, MPI_STATUS_IGNORE);
}

/* One message on links that have idled, and a short answer. */
static double quickest_trip(int peer, int bytes) {
  double quickest = 0;
  for (int trip = 0; trip < SAMPLES || (trip < MOST_ROUNDS && trip * quickest < sample_seconds);
       trip++) {
    rest(quickest);
    const double start = MPI_Wtime();
    exchange(peer, NOBODY, bytes);
    exchange(NOBODY, peer, 0);
    const double time = MPI_Wtime() - start;
    if (trip == 0 || time < quickest) quickest = time;
  }
  return quickest;
}

static void answer_trips(void) {
  MPI_Status status;
  while (MPI_Recv(in, LARGEST, MPI_BYTE, 0, MPI_ANY_TAG, WORLD, &status),
         status.MPI_TAG == DATA_TAG)
    exchange(0, NOBODY, 0);
}

static void sleep_until_called(void) {
  const struct timespec nap = {0, 10000000};
  for (int called = 0; !called; nanosleep(&nap, NULL))
    MPI_Iprobe(0, END_TAG, WORLD, &called, MPI_STATUS_IGNORE);
}

static void call_all(void) {
  for (int other = 1; other < size; other++)
    MPI_Send(out, 0, MPI_BYTE, other, END_TAG, WORLD);
}

/* The best of many trips, while all other ranks sleep, has no jitter. That tells latency from it.
 */
static void measure_quickest(int peer) {
  if (rank != 0) {
    if (rank != peer) sleep_until_called();
    answer_trips();
    return;
  }
  double time = 0;
  for (int bytes = 8; bytes <= LARGEST && time < sample_seconds; bytes *= bytes < 512 ? 8 : 2) {
    time = quickest_trip(peer, bytes);
    printf("quickest %d %d 1 %.6e\n", peer, bytes, time);
  }
  call_all();
}

/* The first barrier waits for the last rank to start, and later ones do not. */
static double find_start_skew(void) {
  double times[2];
  for (int barrier = 0; barrier < 2; barrier++) {
    const double start = MPI_Wtime();
    largest(0);
    times[barrier] = MPI_Wtime() - start;
  }
  return largest(times[0] > times[1] ? times[0] - times[1] : 0);
}

/* The least time of a copy, of a sum, or of packing every other double. */
static double time_memory(int work) {
  const int count = LARGEST / sizeof(double);
  double *from = (double*)out, *to = (double*)in, least = 0;
  for (int sample = 0; sample < SAMPLES; sample++) {
    const double start = MPI_Wtime();
    if (work == 0) memcpy(to, from, LARGEST);
    for (int i = 0; work == 1 && i < count; i++)
      to[i] += from[i];
    for (int i = 0; work == 2 && i < count / 2; i++)
      to[i] = from[2 * i];
    const double time = (MPI_Wtime() - start) * (work == 2 ? 2 : 1);
    if (sample == 0 || time < least) least = time;
  }
  return least;
}

/* Under a simulator that skips computation, these take no time and say nothing. */
static void print_rate(const char* key, double bytes, double seconds) {
  if (seconds > shortest_work) printf("%s %.4e\n", key, bytes / seconds);
}

static double wall_clock(void) {
  return MPI_Wtime();
}

/* One core's speed, while the other ranks sleep. */
static void measure_core(void) {
  if (rank != 0) {
    sleep_until_called();
    answer_trips();
    return;
  }
  const char* const keys[] = {"copy_bandwidth", "reduce_bandwidth", "pack_bandwidth"};
  for (int work = 0; work < 3; work++)
    print_rate(keys[work], LARGEST, time_memory(work));
  const double mix = time_mix(wall_clock);
  if (mix > shortest_work) printf("mix %.4e\n", mix);
  call_all();
}

/* STREAM's triad on the first node, in arrays that no cache holds. It reaches about 80% of the
 * memory's peak. */
static void measure_full_node(int ranks) {
  const long count = rank >= ranks ? 0 : (16 << 20) / (ranks < 16 ? ranks : 16);
  double *const arrays = malloc(3 * count * sizeof *arrays + 1), least = 0;
  if (arrays == NULL) MPI_Abort(WORLD, 1);
  memset(arrays, 0x3f, 3 * count * sizeof *arrays);
  for (int sample = 0; sample < SAMPLES; sample++) {
    largest(0);
    const double start = MPI_Wtime();
    for (long i = 0; i < count; i++)
      arrays[i] = arrays[count + i] + 3 * arrays[2 * count + i];
    const double time = largest(MPI_Wtime() - start);
    if (sample == 0 || time < least) least = time;
  }
  /* The result is used, or the compiler would leave the work out. */
  if (rank == 0 && arrays[count / 2] > 0)
    print_rate("memory_bandwidth", 3.0 * sizeof *arrays * (double)count * ranks / 0.8, least);
  free(arrays);
}

static void print_library(void) {
#if MPI_VERSION >= 3
  /* Open MPI changed its choice of algorithms in 4.1. */
  static const char* const known[][2] = {{"Open MPI v3", "openmpi\nselector openmpi3"},
                                         {"Open MPI v4.0", "openmpi\nselector openmpi3"},
                                         {"Open MPI", "openmpi\nselector openmpi"},
                                         {"Intel(R) MPI", "intel-mpi"},
                                         {"CRAY MPICH", "cray-mpich"},
                                         {"MPICH Version", "mpich"}};
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;
  MPI_Get_library_version(version, &length);
  for (size_t each = 0; each < sizeof known / sizeof *known && !strstr(version, "Tutti"); each++) {
    if (!strstr(version, known[each][0])) continue;
    printf("library %s\n", known[each][1]);
    return;
  }
#endif
}

/* Prints each rank's host, and gives the first rank that is not on rank 0's, or the size. */
static int list_hosts(void) {
  char own[MPI_MAX_PROCESSOR_NAME] = "", other[MPI_MAX_PROCESSOR_NAME];
  int length, first_elsewhere = size;
  MPI_Get_processor_name(own, &length);
  if (rank > 0) MPI_Send(own, sizeof own, MPI_CHAR, 0, DATA_TAG, WORLD);
  for (int each = 0; each < size && rank == 0; each++) {
    if (each > 0) MPI_Recv(other, sizeof other, MPI_CHAR, each, DATA_TAG, WORLD, MPI_STATUS_IGNORE);
    printf("host %s\n", each > 0 ? other : own);
    if (each > 0 && each < first_elsewhere && strcmp(own, other) != 0) first_elsewhere = each;
  }
  return (int)largest(rank == 0 ? first_elsewhere : 0);
}

/* Neighbours, the next node and the other half of the job get every pattern. */
static void measure_traffic(int near, double start) {
  int distances[3] = {1}, far = 1, count = 0;
  if (near > 1 && near < size) distances[far++] = near;
  if (size / 2 > distances[far - 1]) distances[far++] = size / 2;

  Experiment experiments[MOST_EXPERIMENTS];
  for (int each = 0; each < far; each++) {
    /* A cache that has idled is slower than a busy one, so the quickest trip means a link. */
    if (distances[each] >= near) measure_quickest(distances[each]);
    for (int pattern = PINGPONG; pattern < (size > 2 ? ALLREDUCE : STREAMS); pattern++)
      experiments[count++] = (Experiment){(Pattern)pattern, distances[each]};
  }
  /* The far ends of the first socket, and of the node. */
  if (near / 2 > 2) experiments[count++] = (Experiment){PINGPONG, near / 2 - 1};
  if (near > 2) experiments[count++] = (Experiment){PINGPONG, near - 1};
  for (int pattern = ALLREDUCE; pattern <= ALLTOALL; pattern++)
    experiments[count++] = (Experiment){(Pattern)pattern, 1};

  /* The first pass also finds the numbers of rounds, and takes about half the time. */
  const double deadline = (budget_seconds + largest(MPI_Wtime() - start)) / 2;
  for (int each = 0; each < count; each++)
    explore(experiments[each], (deadline - largest(MPI_Wtime() - start)) / (count - each));
  repeat_cases(start);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  const double start = MPI_Wtime();
  const double start_skew = find_start_skew();
  out = malloc(LARGEST);
  in = malloc(LARGEST);
  if (size < 2 || !out || !in) {
    fputs("probe: it needs at least 2 ranks, with 32 MiB each\n", stderr);
    MPI_Abort(WORLD, 1);
  }
  /* Pages that were never written are all one page, which is always in the cache. */
  memset(out, 0x3f, LARGEST);
  memset(in, 0x3f, LARGEST);

  if (rank == 0) printf("tutti-probe 3\nstart_skew %.4e\n", start_skew);
  if (rank == 0) print_library();
  const int cores = (int)largest(rank == 0 ? print_inside() : 0);
  const int near = list_hosts();
  measure_core();
  if (cores > 0 && near >= cores) measure_full_node(near);
  measure_protocol(near);
  measure_traffic(near, start);
  if (rank == 0) puts("end");
  MPI_Finalize();
  return 0;
}
