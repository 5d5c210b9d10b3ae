/* Objects that are never freed. */

#include "cases.h"

static void combine_nothing(void* in, void* inout, int* count, MPI_Datatype* type) {}

static int free_kept(MPI_Comm comm, int keyval, void* kept, void* extra) {
  return MPI_Comm_free(kept);
}

CASE(leaked_objects) {
  MPI_Comm comm;
  MPI_Group group;
  MPI_Datatype type;
  MPI_Op op;
  MPI_Request request;
  MPI_Win window;
  MPI_File file;
  MPI_Comm_dup(WORLD, &comm);                                               /* fault */
  MPI_Comm_group(WORLD, &group);                                            /* fault */
  MPI_Type_contiguous(2, MPI_INT, &type);                                   /* fault */
  MPI_Op_create(combine_nothing, 1, &op);                                   /* fault */
  MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request);                         /* fault */
  MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);                    /* fault */
  MPI_File_open(WORLD, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file); /* fault */
}

CASE(too_many_communicators) {
  MPI_Comm copy;
  for (int step = 0; step < 2047 && rank == 0; step++)
    MPI_Comm_dup(MPI_COMM_SELF, &copy); /* fault */
}

CASE(ok_nothing_to_free) {
  static MPI_Comm kept;
  MPI_Comm none;
  MPI_Datatype type;
  int keyval;
  MPI_Comm_split(WORLD, MPI_UNDEFINED, 0, &none);
  MPI_Type_create_f90_real(6, 30, &type);
  MPI_Type_match_size(MPI_TYPECLASS_INTEGER, 4, &type);
  MPI_Comm_dup(WORLD, &kept);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_kept, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, &kept);
}
