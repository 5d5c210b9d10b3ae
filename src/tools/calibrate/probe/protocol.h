/* What the library and the network do with a long message. */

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

/* The bytes that have yet to arrive when a long send ends. The message grows until they are no
 * longer most of it. */
static double find_socket_buffer(int peer) {
  for (int bytes = LARGEST / 16;; bytes *= 2) {
    largest(0);
    const double start = MPI_Wtime();
    exchange(rank == 0 ? peer : NOBODY, rank == peer ? 0 : NOBODY, bytes);
    const double sent = MPI_Wtime() - start;
    exchange(rank == peer ? 0 : NOBODY, rank == 0 ? peer : NOBODY, 0);
    const double time = MPI_Wtime() - start;
    const double left = largest(rank == 0 ? bytes * (1 - sent / time) : 0);
    if (left < bytes / 2 || bytes == LARGEST || largest(time) > 5 * longest_round_seconds)
      return left;
  }
}

static void measure_protocol(int near) {
  const int peers[] = {1, near};
  const char* const keys[] = {"local_eager_limit", "eager_limit"};
  for (int each = near > 1 ? 0 : 1; each < (near < size ? 2 : 1); each++) {
    const int limit = find_eager_limit(peers[each]);
    if (rank == 0) printf("%s %d\n", keys[each], limit);
  }
  if (near == size) return;

  /* What is on the wire in any network is far less than the least buffer that counts. */
  double buffers[SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++)
    buffers[sample] = find_socket_buffer(near);
  const double buffer = median(buffers, SAMPLES);
  if (rank == 0 && buffer > LARGEST / 64) printf("socket_buffer %.0f\n", buffer);

  if (near >= size / 2) return;
  double queues[SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++)
    queues[sample] = find_queue(near, size / 2);
  if (rank == 0) printf("queue %.0f\n", median(queues, SAMPLES));
}
