/* Rounds of messages, and their times. */

#define WORLD MPI_COMM_WORLD
#define NOBODY MPI_PROC_NULL

enum { LARGEST = 16 << 20, SAMPLES = 3 };
enum { DATA_TAG = 1, TREE_TAG, END_TAG };

/* Between rank 0 and the rank at some distance; between all ranks at that distance; collectives. */
typedef enum {
  PINGPONG,
  STREAM,
  SWAP,
  STREAMS,
  SWAPS,
  RING,
  ALLREDUCE,
  ALLGATHER,
  ALLTOALL
} Pattern;

static const double longest_round_seconds = 0.1;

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
  if (pattern == ALLREDUCE) {
    MPI_Allreduce(out, in, bytes / (int)sizeof(float), MPI_FLOAT, MPI_SUM, WORLD);
  } else if (pattern == ALLGATHER) {
    MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
  } else if (pattern == ALLTOALL) {
    MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
  } else if (pattern == RING) {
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
