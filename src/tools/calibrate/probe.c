/* Measures a cluster for `tutti calibrate`, with point-to-point messages only.
 *
 *   mpicc -O2 probe.c -o probe
 *   mpirun -n RANKS ./probe > probe.txt
 *
 * Run it on an even number of quiet hosts, 8 or more if you can, from different parts of the
 * network. With several ranks on each host, in blocks, it measures shared memory too. It takes
 * less than a minute. */
#define _POSIX_C_SOURCE 199309L
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define NOBODY MPI_PROC_NULL

enum { LARGEST = 8 << 20, SAMPLES = 3, MOST_ROUNDS = 200 };
enum { DATA_TAG = 1, TREE_TAG, END_TAG };

/* Between rank 0 and the rank at some distance, or between all ranks at that distance. */
typedef enum { PINGPONG, STREAM, SWAP, STREAMS, SWAPS, RING, PATTERNS } Pattern;
static const char* const names[] = {"pingpong", "stream", "swap", "streams", "swaps", "ring"};

static const double sample_seconds = 0.04, longest_round_seconds = 0.1, budget_seconds = 50;

static int rank, size;
static char *out, *in;

/* The largest of all ranks' values, up and down a tree. It is a barrier too. */
static double largest(double value) {
  int bit = 1;
  for (; bit < size && !(rank & bit); bit *= 2) {
    double other = value;
    MPI_Recv(&other, 1, MPI_DOUBLE, rank + bit < size ? rank + bit : NOBODY, TREE_TAG, WORLD,
             MPI_STATUS_IGNORE);
    if (other > value) value = other;
  }
  if (rank > 0) {
    MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, rank - bit, TREE_TAG, rank - bit, TREE_TAG, WORLD,
                         MPI_STATUS_IGNORE);
  }
  for (bit /= 2; bit > 0; bit /= 2)
    MPI_Send(&value, 1, MPI_DOUBLE, rank + bit < size ? rank + bit : NOBODY, TREE_TAG, WORLD);
  return value;
}

static void exchange(int to, int from, int bytes) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, to, DATA_TAG, in, bytes, MPI_BYTE, from, DATA_TAG, WORLD,
               MPI_STATUS_IGNORE);
}

static void play_round(Pattern pattern, int distance, int bytes) {
  const int leads = rank / distance % 2 == 0;
  const int partner = leads ? rank + distance : rank - distance;
  if (pattern == RING) {
    exchange((rank + distance) % size, (rank + size - distance) % size, bytes);
  } else if (partner >= size || (pattern < STREAMS && rank != 0 && partner != 0)) {
    return;
  } else if (pattern == SWAP || pattern == SWAPS) {
    exchange(partner, partner, bytes);
  } else {
    exchange(leads ? partner : NOBODY, leads ? NOBODY : partner, bytes);
    if (pattern == PINGPONG) exchange(leads ? NOBODY : partner, leads ? partner : NOBODY, bytes);
  }
}

static double time_rounds(Pattern pattern, int distance, int bytes, int rounds) {
  largest(0);
  const double start = MPI_Wtime();
  for (int round = 0; round < rounds; round++)
    play_round(pattern, distance, bytes);
  return largest(MPI_Wtime() - start);
}

static int ascending(const void* left, const void* right) {
  return (*(const double*)left > *(const double*)right) -
         (*(const double*)left < *(const double*)right);
}

static double median(double* values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return values[count / 2];
}

/* Sizes grow until a round is long, or the next would pass the deadline. */
static void measure(Pattern pattern, int distance, double seconds) {
  const double start = MPI_Wtime();
  for (int bytes = 8; bytes <= LARGEST; bytes *= bytes < 512 ? 8 : 4) {
    int rounds = 1;
    double times[SAMPLES];
    while ((times[0] = time_rounds(pattern, distance, bytes, rounds)) < sample_seconds / 2 &&
           rounds < MOST_ROUNDS)
      rounds = rounds * 3 < MOST_ROUNDS ? rounds * 3 : MOST_ROUNDS;
    for (int sample = 1; sample < SAMPLES; sample++)
      times[sample] = time_rounds(pattern, distance, bytes, rounds);

    const double time = median(times, SAMPLES);
    if (rank == 0) printf("%s %d %d %d %.6e\n", names[pattern], distance, bytes, rounds, time);
    const double next_end = largest(MPI_Wtime() - start) + 4 * SAMPLES * time / rounds;
    if (time / rounds > longest_round_seconds || next_end > seconds) return;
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
  for (int other = 1; other < size; other++)
    MPI_Send(out, 0, MPI_BYTE, other, END_TAG, WORLD);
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

/* A send is eager if it ends while its receiver has not yet asked for it. */
static int is_eager(int peer, int bytes) {
  const double patience = 0.01 + 3 * time_rounds(STREAM, peer, bytes, 1);
  int ended = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    MPI_Isend(out, bytes, MPI_BYTE, peer, DATA_TAG, WORLD, &request);
    for (const double start = MPI_Wtime(); !ended && MPI_Wtime() - start < patience;)
      MPI_Test(&request, &ended, MPI_STATUS_IGNORE);
  }
  const int eager = largest(ended) > 0;
  if (rank == peer) exchange(NOBODY, 0, bytes);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return eager;
}

static int find_eager_limit(int peer) {
  int low = 0, high = 1024;
  for (; high < LARGEST && is_eager(peer, high); high *= 2)
    low = high;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    *(is_eager(peer, middle) ? &low : &high) = middle;
  }
  return high;
}

/* The bytes that a short message finds ahead of it, while rank 0 sends a long one elsewhere. */
static double find_queue(int near, int far) {
  int bytes = 1 << 16;
  while (bytes < LARGEST && time_rounds(STREAM, far, bytes, 1) < longest_round_seconds)
    bytes *= 2;
  const double idle_trip = time_rounds(PINGPONG, near, 1, 9) / 9;
  const double rate = bytes / time_rounds(STREAM, far, bytes, 1);

  char done = 0;
  double waits = 0, squares = 0;
  MPI_Request request;
  if (rank == far) exchange(NOBODY, 0, bytes);
  if (rank == 0) MPI_Isend(out, bytes, MPI_BYTE, far, DATA_TAG, WORLD, &request);
  for (const double start = MPI_Wtime(); rank == 0 && !done;) {
    const double left = MPI_Wtime();
    done = left - start > bytes / rate / 2;
    MPI_Sendrecv_replace(&done, 1, MPI_CHAR, near, DATA_TAG, near, DATA_TAG, WORLD,
                         MPI_STATUS_IGNORE);
    const double trip = MPI_Wtime() - left;
    waits += trip;
    squares += trip * trip;
  }
  while (rank == near && !done) {
    MPI_Recv(&done, 1, MPI_CHAR, 0, DATA_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&done, 1, MPI_CHAR, 0, DATA_TAG, WORLD);
  }
  if (rank == 0) MPI_Wait(&request, MPI_STATUS_IGNORE);

  /* Each trip counts by its length, or the many quick ones before the data leave would prevail. */
  const double usual_trip = rank == 0 ? squares / waits : 0;
  return usual_trip > idle_trip ? (usual_trip - idle_trip) * rate : 0;
}

/* Bytes per second of a copy, of a sum, and of packing every other double. */
static void measure_memory(void) {
  const int count = (1 << 20) / sizeof(double);
  double *from = (double*)out, *to = (double*)in, times[3][SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++) {
    double marks[4] = {MPI_Wtime()};
    memcpy(to, from, count * sizeof(double));
    marks[1] = MPI_Wtime();
    for (int i = 0; i < count; i++)
      to[i] += from[i];
    marks[2] = MPI_Wtime();
    for (int i = 0; i < count; i++)
      to[i] = from[2 * i];
    marks[3] = MPI_Wtime();
    for (int work = 0; work < 3; work++)
      times[work][sample] = marks[work + 1] - marks[work];
  }
  const char* const keys[] = {"copy_bandwidth", "reduce_bandwidth", "pack_bandwidth"};
  for (int work = 0; work < 3; work++)
    printf("%s %.4e\n", keys[work], count * sizeof(double) / median(times[work], SAMPLES));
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

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  out = calloc(LARGEST, 1);
  in = calloc(LARGEST, 1);
  if (size < 2 || !out || !in) {
    fputs("probe: it needs at least 2 ranks, with 16 MiB each\n", stderr);
    MPI_Abort(WORLD, 1);
  }
  const double start = MPI_Wtime();
  const double start_skew = find_start_skew();
  if (rank == 0) printf("tutti-probe 1\nstart_skew %.4e\n", start_skew);

  int distances[3] = {1}, count = 1;
  const int near = list_hosts();
  if (near > 1 && near < size) distances[count++] = near;
  if (size / 2 > distances[count - 1]) distances[count++] = size / 2;

  const int eager_limit = find_eager_limit(near < size ? near : 1);
  if (rank == 0) printf("eager_limit %d\n", eager_limit);
  if (rank == 0) measure_memory();

  if (near < size / 2) {
    double queues[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++)
      queues[sample] = find_queue(near, size / 2);
    if (rank == 0) printf("queue %.0f\n", median(queues, SAMPLES));
  }

  for (int each = 0; each < count; each++)
    measure_quickest(distances[each]);

  for (int left = count * PATTERNS; left > 0; left--) {
    const double seconds = (budget_seconds - largest(MPI_Wtime() - start)) / left;
    const int done = count * PATTERNS - left;
    measure((Pattern)(done % PATTERNS), distances[done / PATTERNS], seconds);
  }
  if (rank == 0) puts("end");
  MPI_Finalize();
  return 0;
}
