/* The collectives of an intercommunicator, in each form, with short and with long blocks. */
#include "sides.h"

enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };

#define RUN(Name, Iname, ...)                                                   \
  do {                                                                          \
    MPI_Request request;                                                        \
    if (form == BLOCKING) MPI_##Name(__VA_ARGS__, sides.inter);                 \
    if (form == NONBLOCKING) MPI_##Iname(__VA_ARGS__, sides.inter, &request);   \
    if (form == PERSISTENT) {                                                   \
      PERSISTENT_FORM(Name)(__VA_ARGS__, sides.inter, MPI_INFO_NULL, &request); \
      MPI_Start(&request);                                                      \
    }                                                                           \
    if (form != BLOCKING) MPI_Wait(&request, MPI_STATUS_IGNORE);                \
    if (form == PERSISTENT) MPI_Request_free(&request);                         \
  } while (0)

static Sides sides;
static int form, count, room;
static int *out, *in, *counts, *places;

/* Element i of what a remote rank sends. */
static int sent_by(int peer, int i) {
  return 1000 * member(!sides.side, peer) + i;
}

static int remote_sum(int i) {
  int sum = 0;
  for (int peer = 0; peer < sides.remote_size; peer++)
    sum += sent_by(peer, i);
  return sum;
}

static void clear(void) {
  memset(in, 0xff, room * sizeof *in);
}

/* What each remote rank has sent from its element `first` on, in equal blocks or at `places`. */
static void check_blocks(int uneven, int first) {
  for (int peer = 0; peer < sides.remote_size; peer++) {
    const int* block = in + (uneven ? places[peer] : peer * count);
    CHECK(are_numbers(block, uneven ? counts[peer] : count, sent_by(peer, first)));
  }
  clear();
}

static void check_sums(int length, int first) {
  for (int i = 0; i < length; i++)
    CHECK(in[i] == remote_sum(first + i));
  clear();
}

/* Uneven blocks lie backwards, and those of odd ranks are an element short. */
static int uneven_count(int index) {
  return count - index % 2;
}

static int uneven_place(int index, int blocks) {
  return (blocks - 1 - index) * count;
}

static void rooted(int root_side) {
  const int last = size_of_side(root_side) - 1, is_member = sides.side != root_side;
  const int root = is_member ? last : sides.rank == last ? MPI_ROOT : MPI_PROC_NULL;
  const int own = uneven_count(sides.rank);

  RUN(Bcast, Ibcast, root == MPI_ROOT ? out : in, count, MPI_INT, root);
  CHECK(is_member ? are_numbers(in, count, sent_by(last, 0)) : in[0] == -1);
  RUN(Reduce, Ireduce, out, in, count, MPI_INT, MPI_SUM, root);
  if (root == MPI_ROOT) check_sums(count, 0);

  RUN(Gather, Igather, out, count, MPI_INT, in, count, MPI_INT, root);
  if (root == MPI_ROOT) check_blocks(0, 0);
  RUN(Gatherv, Igatherv, out, own, MPI_INT, in, counts, places, MPI_INT, root);
  if (root == MPI_ROOT) check_blocks(1, 0);

  RUN(Scatter, Iscatter, out, count, MPI_INT, in, count, MPI_INT, root);
  if (is_member) CHECK(are_numbers(in, count, sent_by(last, sides.rank * count)));
  clear();
  RUN(Scatterv, Iscatterv, out, counts, places, MPI_INT, in, own, MPI_INT, root);
  if (is_member) CHECK(are_numbers(in, own, sent_by(last, uneven_place(sides.rank, sides.size))));
  clear();
}

static void to_all(void) {
  int* own_counts = malloc(size * sizeof *own_counts);
  for (int peer = 0; peer < size; peer++)
    own_counts[peer] = uneven_count(sides.rank);

  RUN(Allgather, Iallgather, out, count, MPI_INT, in, count, MPI_INT);
  check_blocks(0, 0);
  RUN(Allgatherv, Iallgatherv, out, own_counts[0], MPI_INT, in, counts, places, MPI_INT);
  check_blocks(1, 0);
  RUN(Alltoall, Ialltoall, out, count, MPI_INT, in, count, MPI_INT);
  check_blocks(0, sides.rank * count);
  RUN(Alltoallv, Ialltoallv, out, own_counts, places, MPI_INT, in, counts, places, MPI_INT);
  check_blocks(1, uneven_place(sides.rank, sides.size));
  RUN(Allreduce, Iallreduce, out, in, count, MPI_INT, MPI_SUM);
  check_sums(count, 0);
  free(own_counts);
}

/* Both sides reduce the same number of elements. */
static void scattered_sums(void) {
  const int share = sides.remote_size;
  int* shares = calloc(sides.size, sizeof *shares);
  shares[sides.size - 1] = count;

  RUN(Reduce_scatter_block, Ireduce_scatter_block, out, in, share, MPI_INT, MPI_SUM);
  check_sums(share, sides.rank * share);
  RUN(Reduce_scatter, Ireduce_scatter, out, in, shares, MPI_INT, MPI_SUM);
  check_sums(shares[sides.rank], 0);
  free(shares);
}

static void all_of_them(int chosen_form, int chosen_count) {
  form = chosen_form;
  count = chosen_count;
  room = size * (count + size);
  out = numbers(room, 1000 * rank);
  in = numbers(room, 0);
  counts = numbers(size, 0);
  places = numbers(size, 0);
  for (int peer = 0; peer < sides.remote_size; peer++) {
    counts[peer] = uneven_count(peer);
    places[peer] = uneven_place(peer, sides.remote_size);
  }
  clear();
  rooted(0);
  rooted(1);
  to_all();
  scattered_sums();
  free(out);
  free(in);
  free(counts);
  free(places);
}

static void every_form(void) {
  sides = make_sides();
  for (int each = 0; each < FORMS; each++)
    all_of_them(each, 2);
  all_of_them(BLOCKING, LARGE / 5);
  free_sides(&sides);
}

int main(void) {
  void (*const cases[])(void) = {every_form};
  return run_cases(cases, LENGTH(cases));
}
