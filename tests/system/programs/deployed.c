/* What can go wrong when collectives are made of point-to-point calls on a real MPI.
 *
 *   deployed forms     prints a checksum of what each form of each collective gives
 *   deployed sizes     broadcasts four times 2 KiB, and four times less
 *   deployed traps     checks itself, and prints "ok"
 *   deployed threads   likewise
 *   deployed huge      likewise, with more than 2 GiB */
#include <pthread.h>

#include "mpi/check.h"

enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS, MOST_RANKS = 16, ROOM = 1024 };

static int in[ROOM], out[ROOM];

static void fill(int round) {
  for (int i = 0; i < ROOM; i++) {
    in[i] = (rank + 1) * (i + 7) + round;
    out[i] = -i - rank;
  }
}

static void print_checksum(const char* name, int form) {
  unsigned sum = 0;
  for (int i = 0; i < ROOM; i++)
    sum = sum * 31 + out[i];
  if (rank > 0) MPI_Send(&sum, 1, MPI_UNSIGNED, 0, 0, WORLD);
  for (int from = 0; from < size && rank == 0; from++) {
    if (from > 0) MPI_Recv(&sum, 1, MPI_UNSIGNED, from, 0, WORLD, MPI_STATUS_IGNORE);
    printf("%s %d %d %u\n", name, form, from, sum);
  }
}

/* A persistent call runs twice, with other data. */
#define IN_EVERY_FORM(Name, Iname, ...)                            \
  for (int form = 0; form < FORMS; form++) {                       \
    MPI_Request request = MPI_REQUEST_NULL;                        \
    fill(0);                                                       \
    if (form == BLOCKING) MPI_##Name(__VA_ARGS__);                 \
    if (form == NONBLOCKING) MPI_##Iname(__VA_ARGS__, &request);   \
    if (form == PERSISTENT) {                                      \
      PERSISTENT_FORM(Name)(__VA_ARGS__, MPI_INFO_NULL, &request); \
      MPI_Start(&request);                                         \
      MPI_Wait(&request, MPI_STATUS_IGNORE);                       \
      fill(1);                                                     \
      MPI_Startall(1, &request);                                   \
    }                                                              \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                         \
    if (form == PERSISTENT) MPI_Request_free(&request);            \
    print_checksum(#Name, form);                                   \
  }

/* Two ints with a gap between them. */
static MPI_Datatype gapped(void) {
  MPI_Datatype type;
  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

static void forms(void) {
  MPI_Datatype pair = gapped(), ints[MOST_RANKS], pairs[MOST_RANKS];
  int twos[MOST_RANKS], fours[MOST_RANKS], growing[MOST_RANKS], places[MOST_RANKS];
  int bytes[MOST_RANKS], root = size - 1;
  MPI_Aint wide[MOST_RANKS];
  for (int i = 0; i < MOST_RANKS; i++) {
    ints[i] = MPI_INT, pairs[i] = pair, twos[i] = 2, fours[i] = 4, growing[i] = i;
    places[i] = 20 * (MOST_RANKS - 1 - i), wide[i] = bytes[i] = 4 * places[i];
  }
  IN_EVERY_FORM(Barrier, Ibarrier, WORLD)
  IN_EVERY_FORM(Bcast, Ibcast, rank == root ? in : out, 5, pair, root, WORLD)
  IN_EVERY_FORM(Gather, Igather, in, 4, MPI_INT, out, 2, pair, root, WORLD)
  IN_EVERY_FORM(Scatter, Iscatter, in, 2, pair, out, 4, MPI_INT, root, WORLD)
  IN_EVERY_FORM(Gatherv, Igatherv, in, 2 * rank, MPI_INT, out, growing, places, pair, root, WORLD)
  IN_EVERY_FORM(Scatterv, Iscatterv, in, growing, places, MPI_INT, out, rank, MPI_INT, root, WORLD)
  IN_EVERY_FORM(Allgather, Iallgather, in, 4, MPI_INT, out, 2, pair, WORLD)
  IN_EVERY_FORM(Allgatherv, Iallgatherv, in, rank, pair, out, growing, places, pair, WORLD)
  IN_EVERY_FORM(Alltoall, Ialltoall, MPI_IN_PLACE, 0, MPI_INT, out, 3, MPI_INT, WORLD)
  IN_EVERY_FORM(Alltoallv, Ialltoallv, in, fours, places, MPI_INT, out, twos, places, pair, WORLD)
  IN_EVERY_FORM(Alltoallw, Ialltoallw, in, twos, bytes, pairs, out, fours, bytes, ints, WORLD)
  IN_EVERY_FORM(Reduce, Ireduce, in, out, 9, MPI_INT, MPI_SUM, root, WORLD)
  IN_EVERY_FORM(Allreduce, Iallreduce, MPI_IN_PLACE, out, 9, MPI_2INT, MPI_MINLOC, WORLD)
  IN_EVERY_FORM(Scan, Iscan, in, out, 9, MPI_INT, MPI_BXOR, WORLD)
  IN_EVERY_FORM(Exscan, Iexscan, in, rank == 0 ? in + 9 : out, 9, MPI_INT, MPI_SUM, WORLD)
  IN_EVERY_FORM(Reduce_scatter, Ireduce_scatter, in, out, growing, MPI_INT, MPI_SUM, WORLD)
  IN_EVERY_FORM(Reduce_scatter_block, Ireduce_scatter_block, in, out, 3, MPI_INT, MPI_MAX, WORLD)

  MPI_Comm shapes[3];
  int ends[MOST_RANKS], edges[2 * MOST_RANKS], is_periodic = 0;
  for (int i = 0; i < size; i++)
    ends[i] = 2 * i + 2, edges[2 * i] = (i + 1) % size, edges[2 * i + 1] = (i + size - 1) % size;
  MPI_Cart_create(WORLD, 1, &size, &is_periodic, 0, &shapes[0]);
  MPI_Graph_create(WORLD, size, ends, edges, 0, &shapes[1]);
  MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, twos, 1, &next, twos, MPI_INFO_NULL, 0,
                                 &shapes[2]);
  for (MPI_Comm* comm = shapes; comm < shapes + LENGTH(shapes); comm++) {
    IN_EVERY_FORM(Neighbor_allgather, Ineighbor_allgather, in, 4, MPI_INT, out, 2, pair, *comm)
    IN_EVERY_FORM(Neighbor_allgatherv, Ineighbor_allgatherv, in, 4, MPI_INT, out, twos, places,
                  pair, *comm)
    IN_EVERY_FORM(Neighbor_alltoall, Ineighbor_alltoall, in, 2, pair, out, 4, MPI_INT, *comm)
    IN_EVERY_FORM(Neighbor_alltoallv, Ineighbor_alltoallv, in, twos, places, pair, out, fours,
                  places, MPI_INT, *comm)
    IN_EVERY_FORM(Neighbor_alltoallw, Ineighbor_alltoallw, in, fours, wide, ints, out, twos, wide,
                  pairs, *comm)
  }
}

static int triangle(void) {
  return size * (size - 1) / 2;
}

/* The last rank's collective can end only if the others' goes on while they wait elsewhere. */
static void goes_on_in_other_calls(void) {
  MPI_Comm others;
  MPI_Comm_dup(WORLD, &others);
  for (int in_receive = 0; in_receive < 2; in_receive++) {
    int *data = numbers(LARGE, rank), token = 0;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, data, LARGE, MPI_INT, MPI_MAX, WORLD, &request);
    if (rank == size - 1) MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (!in_receive) {
      MPI_Comm copy;
      MPI_Comm_dup(others, &copy);
      MPI_Comm_free(&copy);
    } else if (rank < size - 1) {
      MPI_Recv(&token, 1, MPI_INT, size - 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
      for (int to = 0; to < rank; to++)
        MPI_Send(&token, 1, MPI_INT, to, 0, WORLD);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(are_numbers(data, LARGE, size - 1));
    free(data);
  }
  MPI_Comm_free(&others);
}

/* Ranks start those of two new communicators in different orders, and a wildcard waits all along.
 */
static void many_at_once(void) {
  enum { CALLS = 20 };
  MPI_Comm comms[2];
  MPI_Request requests[2 * CALLS], wildcard;
  int values[2][CALLS], stray = -1, index, has_come;
  MPI_Comm_dup(WORLD, &comms[0]);
  MPI_Comm_dup(WORLD, &comms[1]);
  MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &wildcard);
  for (int turn = 0; turn < 2; turn++) {
    int which = (turn + rank) % 2;
    for (int call = 0; call < CALLS; call++) {
      values[which][call] = rank == call % size ? 100 * which + call : -1;
      MPI_Ibcast(&values[which][call], 1, MPI_INT, call % size, comms[which],
                 &requests[which * CALLS + call]);
    }
  }
  for (int done = 0; done < 2 * CALLS; done++) {
    MPI_Waitany(2 * CALLS, requests, &index, MPI_STATUS_IGNORE);
    CHECK(values[index / CALLS][index % CALLS] == index / CALLS * 100 + index % CALLS);
  }
  MPI_Test(&wildcard, &has_come, MPI_STATUS_IGNORE);
  CHECK(!has_come);
  MPI_Barrier(WORLD);
  MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD);
  MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
  CHECK(stray == previous);
  MPI_Comm_free(&comms[0]);
  MPI_Comm_free(&comms[1]);
}

static void persistent_in_any_order(void) {
  MPI_Request requests[3];
  int mine[2] = {rank, 10 * rank}, sums[2];
  for (int i = 0; i < 3; i++) {
    int error = PERSISTENT_FORM(Allreduce)(&mine[i % 2], &sums[i % 2], 1, MPI_INT, MPI_SUM, WORLD,
                                           MPI_INFO_NULL, &requests[i]);
    CHECK(error == MPI_SUCCESS);
  }
  MPI_Request_free(&requests[2]);
  MPI_Start(&requests[rank % 2]);
  MPI_Start(&requests[1 - rank % 2]);
  for (int is_over = 0; !is_over;)
    MPI_Testall(2, requests, &is_over, (MPI_Status[2]){0});
  CHECK(sums[0] == triangle() && sums[1] == 10 * triangle());
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static MPI_Datatype expected_type;

static void add_pairs(void* left, void* right, int* count, MPI_Datatype* type) {
  CHECK(*type == expected_type);
  for (int i = 0; i < 3 * *count; i++)
    if (i % 3 != 1) ((int*)right)[i] += ((int*)left)[i];
}

/* New objects take the handles of those that were freed, unless they are still in use. */
static void freed_while_in_use(void) {
  MPI_Datatype type = expected_type = gapped(), other;
  MPI_Op op;
  MPI_Comm comm;
  MPI_Request requests[2];
  int mine[3] = {rank, 5, 2 * rank}, sums[3] = {-1, -1, -1}, copy[3] = {rank, 7, rank + 1};
  MPI_Op_create(add_pairs, 1, &op);
  MPI_Comm_dup(WORLD, &comm);
  if (rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Iallreduce(mine, sums, 1, type, op, comm, &requests[0]);
  MPI_Ibcast(copy, 1, type, 0, comm, &requests[1]);
  MPI_Type_free(&type);
  MPI_Op_free(&op);
  MPI_Comm_free(&comm);
  CHECK(type == MPI_DATATYPE_NULL && op == MPI_OP_NULL);
  MPI_Type_contiguous(1, MPI_CHAR, &other);
  if (rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
  MPI_Waitall(2, requests, (MPI_Status[2]){0});
  CHECK(sums[0] == triangle() && sums[1] == -1 && sums[2] == 2 * triangle());
  CHECK(copy[0] == 0 && copy[1] == 7 && copy[2] == 1);
  MPI_Type_free(&other);
}

static void absolute_addresses(void) {
  static int far;
  int near = far = rank;
  MPI_Aint addresses[2];
  MPI_Datatype type;
  MPI_Get_address(&near, &addresses[0]);
  MPI_Get_address(&far, &addresses[1]);
  MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Bcast(MPI_BOTTOM, 1, type, 1, WORLD);
  CHECK(near == 1 && far == 1);
  MPI_Type_free(&type);
}

static int refuse_to_copy(MPI_Comm comm, int keyval, void* state, void* value, void* copy,
                          int* flag) {
  CHECK(!"the program's attribute is copied");
  return MPI_SUCCESS;
}

/* A handle comes back with other ranks behind it. */
static void communicators_come_and_go(void) {
  int keyval;
  MPI_Comm_create_keyval(refuse_to_copy, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
  for (int round = 0; round < 4; round++) {
    MPI_Comm comm;
    int first = rank;
    MPI_Comm_split(WORLD, 0, round % 2 ? size - rank : rank, &comm);
    MPI_Comm_set_attr(comm, keyval, NULL);
    MPI_Bcast(&first, 1, MPI_INT, 0, comm);
    CHECK(first == (round % 2 ? size - 1 : 0));
    MPI_Comm_free(&comm);
  }
}

static void mistakes_are_reported(void) {
  MPI_Comm comm;
  int values[2] = {0};
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_dup(WORLD, &comm);
  CHECK(class_of(MPI_Bcast(values, 1, MPI_INT, size, comm)) == MPI_ERR_ROOT);
  CHECK(class_of(MPI_Bcast(values, -1, MPI_INT, 0, comm)) == MPI_ERR_COUNT);
  CHECK(class_of(MPI_Bcast(values, 1, MPI_DATATYPE_NULL, 0, comm)) == MPI_ERR_TYPE);
  CHECK(class_of(MPI_Allreduce(values, values + 1, 1, MPI_INT, MPI_OP_NULL, comm)) == MPI_ERR_OP);
  int error = MPI_Bcast(values, rank == 1 ? 1 : 2, MPI_INT, 0, comm);
  CHECK(class_of(error) == (rank == 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS));
  MPI_Comm_free(&comm);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void between_groups(void) {
  MPI_Comm half, both;
  int theirs = 0, one = 1;
  MPI_Comm_split(WORLD, rank == 0, 0, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &both);
  MPI_Allreduce(&one, &theirs, 1, MPI_INT, MPI_SUM, both);
  CHECK(theirs == (rank == 0 ? size - 1 : 1));
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);
}

static int scan_at_the_end(MPI_Comm comm, int keyval, void* value, void* state) {
  int count = 1;
  MPI_Scan(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, WORLD);
  CHECK(count == rank + 1);
  return MPI_SUCCESS;
}

static void call_back_in_finalize(void) {
  int keyval;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, scan_at_the_end, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
}

static void* sum_again_and_again(void* comm) {
  for (int round = 0; round < 20; round++) {
    int sums[2] = {rank + round, rank};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, sums, 1, MPI_INT, MPI_SUM, *(MPI_Comm*)comm, &request);
    MPI_Allreduce(MPI_IN_PLACE, sums + 1, 1, MPI_INT, MPI_SUM, *(MPI_Comm*)comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(sums[0] == triangle() + size * round && sums[1] == triangle());
  }
  return NULL;
}

static void threads(void) {
  MPI_Comm comms[3];
  pthread_t workers[LENGTH(comms)];
  for (int i = 0; i < LENGTH(comms); i++)
    MPI_Comm_dup(WORLD, &comms[i]);
  for (int i = 0; i < LENGTH(comms); i++)
    pthread_create(&workers[i], NULL, sum_again_and_again, &comms[i]);
  for (int i = 0; i < LENGTH(comms); i++)
    pthread_join(workers[i], NULL);
}

/* One count means other sizes as the type changes, also where a handle comes back. */
static void sizes(void) {
  for (int round = 0; round < 2; round++) {
    MPI_Bcast(out, 512, MPI_CHAR, 0, WORLD);
    MPI_Bcast(out, 512, MPI_INT, 0, WORLD);
    for (int ints = 1; ints <= 512; ints *= 512) {
      MPI_Datatype type;
      MPI_Type_contiguous(ints, MPI_INT, &type);
      MPI_Type_commit(&type);
      MPI_Bcast(out, 1, type, 0, WORLD);
      MPI_Type_free(&type);
    }
  }
}

static void huge(void) {
  enum { INTS = 550000000 };
  int* data = numbers(INTS, rank);
  MPI_Bcast(data, INTS, MPI_INT, 1, WORLD);
  CHECK(are_numbers(data, INTS, 1));
  free(data);
}

int main(int argc, char** argv) {
  static void (*const traps[])(void) = {
      goes_on_in_other_calls, many_at_once,       persistent_in_any_order,
      freed_while_in_use,     absolute_addresses, communicators_come_and_go,
      mistakes_are_reported,  between_groups,     call_back_in_finalize};
  if (strcmp(argv[1], "traps") == 0) return run_cases(traps, LENGTH(traps));
  void (*one)(void) = strcmp(argv[1], "forms") == 0 ? forms : huge;
  if (strcmp(argv[1], "sizes") == 0) one = sizes;
  if (strcmp(argv[1], "threads") == 0) {
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    one = threads;
  }
  return run_cases(&one, 1);
}
