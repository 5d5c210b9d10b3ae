// packing WAY FORM RUN: moves 512 runs of RUN doubles, with a gap after each, from rank 0 to
// rank 1. FORM says which constructors describe them. Prints the seconds until rank 1 has them.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, ROWS = 16, RUNS = ROWS * SIDE };

static MPI_Datatype make_type(const char* form, int run) {
  const int stride = run + 1, row = (SIDE + 1) * stride;
  static int lengths[2 * RUNS], places[2 * RUNS];
  MPI_Datatype type, part;
  if (!strcmp(form, "block")) {
    MPI_Type_contiguous(RUNS * run, MPI_DOUBLE, &type);
  } else if (!strcmp(form, "vector")) {
    MPI_Type_vector(RUNS, run, stride, MPI_DOUBLE, &type);
  } else if (!strcmp(form, "subarray")) {
    MPI_Type_create_subarray(3, (int[]){ROWS, SIDE + 1, stride}, (int[]){ROWS, SIDE, run},
                             (int[]){0, 0, 0}, MPI_ORDER_C, MPI_DOUBLE, &type);
  } else if (!strcmp(form, "nested")) {
    MPI_Type_vector(SIDE, run, stride, MPI_DOUBLE, &part);
    MPI_Type_create_hvector(ROWS, 1, row * (MPI_Aint)sizeof(double), part, &type);
    MPI_Type_free(&part);
  } else {  // each run in two blocks
    for (int i = 0; i < 2 * RUNS; i++) {
      lengths[i] = i % 2 ? run - 1 : 1;
      places[i] = i / 2 / SIDE * row + i / 2 % SIDE * stride + i % 2;
    }
    MPI_Type_indexed(2 * RUNS, lengths, places, MPI_DOUBLE, &type);
  }
  MPI_Type_commit(&type);
  return type;
}

static void move(const char* way, int rank, double* data, MPI_Datatype type, MPI_Win window) {
  MPI_Request request;
  MPI_Message message;
  if (!strcmp(way, "bcast")) {
    MPI_Bcast(data, 1, type, 0, MPI_COMM_WORLD);
  } else if (!strcmp(way, "put") || !strcmp(way, "get")) {
    if (rank == 0 && way[0] == 'p') MPI_Put(data, 1, type, 1, 0, 1, type, window);
    if (rank == 1 && way[0] == 'g') MPI_Get(data, 1, type, 0, 0, 1, type, window);
    MPI_Win_fence(0, window);
  } else if (!strcmp(way, "partitioned")) {
    if (rank == 0)
      MPI_Psend_init(data, 1, 1, type, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
      MPI_Precv_init(data, 1, 1, type, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0) MPI_Pready(0, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  } else if (!strcmp(way, "pack")) {
    static char packed[1 << 20];
    if (rank == 1) MPI_Pack(data, 1, type, packed, sizeof packed, (int[]){0}, MPI_COMM_WORLD);
    if (rank == 1) MPI_Unpack(packed, sizeof packed, (int[]){0}, data, 1, type, MPI_COMM_WORLD);
  } else if (rank == 0) {
    MPI_Send(data, 1, type, 1, 0, MPI_COMM_WORLD);
  } else if (!strcmp(way, "mrecv")) {
    MPI_Mprobe(0, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(data, 1, type, &message, MPI_STATUS_IGNORE);
  } else {
    MPI_Irecv(data, 1, type, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char** argv) {
  static double data[1 << 17];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Datatype type = make_type(argv[2], atoi(argv[3]));
  MPI_Win window = MPI_WIN_NULL;
  if (!strcmp(argv[1], "put") || !strcmp(argv[1], "get")) {
    MPI_Win_create(data, sizeof data, sizeof *data, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
  }
  const double start = MPI_Wtime();
  move(argv[1], rank, data, type, window);
  if (rank == 1) printf("%.12f\n", MPI_Wtime() - start);
  if (window != MPI_WIN_NULL) MPI_Win_free(&window);
  MPI_Type_free(&type);
  MPI_Finalize();
}
