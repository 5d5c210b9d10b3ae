/* What programs may count on in Open MPI, though MPI does not promise it. */
#include "check.h"

static void fortran_handles(void) {
  CHECK(MPI_Comm_c2f(WORLD) == 0 && MPI_Comm_f2c(1) == MPI_COMM_SELF);
  CHECK(MPI_Request_c2f(MPI_REQUEST_NULL) == 0 && MPI_File_f2c(0) == MPI_FILE_NULL);
  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  CHECK(MPI_Comm_f2c(MPI_Comm_c2f(copy)) == copy);
  MPI_Comm_free(&copy);

  MPI_Fint in_fortran[6];
  MPI_Status status;
  MPI_Sendrecv_replace(in_fortran, 3, MPI_INT, next, 7, previous, 7, WORLD, &status);
  MPI_Status_c2f(&status, in_fortran);
  CHECK(in_fortran[0] == previous && in_fortran[1] == 7);
  memset(&status, 0, sizeof status);
  MPI_Status_f2c(in_fortran, &status);
  CHECK(count_of(&status, MPI_INT) == 3);
}

static void names_are_short(void) {
  char name[100], text[100];
  int length;
  memset(name, 'n', sizeof name);
  memset(text, '!', sizeof text);
  name[99] = '\0';
  MPI_Comm_set_name(MPI_COMM_SELF, name);
  MPI_Comm_get_name(MPI_COMM_SELF, text, &length);
  CHECK(length == MPI_MAX_OBJECT_NAME - 1 && strlen(text) == MPI_MAX_OBJECT_NAME - 1);
  CHECK(text[MPI_MAX_OBJECT_NAME] == '!');
}

static void a_wait_leaves_the_error_alone(void) {
  for (int error = -3; error < 100; error++) {
    MPI_Status status = {.MPI_ERROR = error};
    MPI_Recv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    CHECK(status.MPI_ERROR == error && status.MPI_SOURCE == MPI_PROC_NULL);
  }
}

static void bytes_are_numbers(void) {
  unsigned char own = 100 + rank, most = 0;
  MPI_Allreduce(&own, &most, 1, MPI_BYTE, MPI_MAX, WORLD);
  CHECK(most == 99 + size);
}

static void levels(void) {
  MPI_Comm part;
  MPI_Comm_split_type(WORLD, OMPI_COMM_TYPE_CLUSTER, 0, MPI_INFO_NULL, &part);
  CHECK(size_of(part) == size);
  MPI_Comm_free(&part);
}

int main(void) {
  void (*const cases[])(void) = {fortran_handles, names_are_short, a_wait_leaves_the_error_alone,
                                 bytes_are_numbers, levels};
  return run_cases(cases, LENGTH(cases));
}
