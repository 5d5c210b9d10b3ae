/* What must cross between the workers of a distributed run.
 *
 *   spread SCENE
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, size;

/* From a few bytes to several parts of the bounce buffer, with every second word left out. */
static int pass_messages(void) {
  int is_right = 1;
  for (int count = 1; count < 500000; count *= 25) {
    int* sent = calloc(2 * count, sizeof *sent);
    int* got = calloc(count, sizeof *got);
    for (int i = 0; i < 2 * count; ++i)
      sent[i] = rank + i;
    MPI_Datatype sparse;
    MPI_Type_vector(count, 1, 2, MPI_INT, &sparse);
    MPI_Type_commit(&sparse);
    const int left = (rank + size - 1) % size;
    MPI_Sendrecv(sent, 1, sparse, (rank + 1) % size, 0, got, count, MPI_INT, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; ++i)
      is_right &= got[i] == left + 2 * i;
    MPI_Type_free(&sparse);
    free(sent);
    free(got);
  }
  return is_right;
}

static int share_a_file(void) {
  MPI_File file;
  MPI_Offset end = 0;
  MPI_File_open(MPI_COMM_WORLD, "shared.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_get_position_shared(file, &end);
  MPI_File_close(&file);
  return end == size * (MPI_Offset)sizeof rank;
}

static int share_a_window(void) {
  MPI_Comm node;
  MPI_Win window;
  MPI_Aint bytes = 0;
  int unit = 0;
  int* own = NULL;
  int* first = NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Win_allocate_shared(sizeof rank, 1, MPI_INFO_NULL, node, &own, &window);
  *own = rank;
  MPI_Barrier(node);
  MPI_Win_shared_query(window, 0, &bytes, &unit, &first);
  const int is_right = *first == rank / 2 * 2;
  MPI_Win_free(&window);
  return is_right;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const char* scene = argv[1];
  const int is_last = rank == size - 1;
  if (strcmp(scene, "parents") == 0) {
    printf("%d\n", getppid());
  } else if (strcmp(scene, "endless") == 0) {
    if (is_last) printf("%d\n", getppid());
    while (MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS)
      continue;
  } else if (strcmp(scene, "crash") == 0 || strcmp(scene, "deadlock") == 0) {
    if (is_last && *scene == 'c') abort();
    MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    int number = 0;
    if (rank == 0 && scanf("%d", &number) != 1) number = -1;
    MPI_Bcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD);
    const int is_right = strcmp(scene, "file") == 0     ? share_a_file()
                         : strcmp(scene, "window") == 0 ? share_a_window()
                                                        : pass_messages();
    printf("has read %d, and is %s\n", number, is_right ? "right" : "wrong");
  }
  MPI_Finalize();
}
