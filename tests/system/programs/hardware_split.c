/* Prints the lowest rank on each rank's socket, and in its memory domain. Then splits without
 * guidance until nothing is left, and checks that each step is smaller. At most 10 ranks. */
#include <mpi.h>
#include <stdio.h>

static void print_leaders(const char* resource, int rank) {
  char leaders[11] = {0};
  MPI_Comm part;
  MPI_Info info;
  int lowest;

  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_hw_resource_type", resource);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &part);
  MPI_Allreduce(&rank, &lowest, 1, MPI_INT, MPI_MIN, part);
  const char digit = (char)('0' + lowest);
  MPI_Gather(&digit, 1, MPI_CHAR, leaders, 1, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (rank == 0) puts(leaders);
  MPI_Comm_free(&part);
  MPI_Info_free(&info);
}

static int splits_below(MPI_Comm whole) {
  MPI_Comm part;
  int before, after;

  MPI_Comm_split_type(whole, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &part);
  if (part == MPI_COMM_NULL) return 0;
  MPI_Comm_size(whole, &before);
  MPI_Comm_size(part, &after);
  if (after >= before) MPI_Abort(MPI_COMM_WORLD, 1);
  const int splits = 1 + splits_below(part);
  MPI_Comm_free(&part);
  return splits;
}

int main(void) {
  int rank;

  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  print_leaders("hwloc://Package", rank);
  print_leaders("NUMANode", rank);
  if (splits_below(MPI_COMM_WORLD) > 0 && rank == 0) puts("ok");
  MPI_Finalize();
  return 0;
}
