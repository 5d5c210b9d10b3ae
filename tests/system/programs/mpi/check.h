/* What the self-checking MPI programs share. They need at least three ranks. */
#ifndef CHECK_H
#define CHECK_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

#define HAS_4_1 (MPI_VERSION * 10 + MPI_SUBVERSION >= 41)

/* Open MPI has MPI 3.1, and some of 4.0. */
#ifdef OPEN_MPI
#include <mpi-ext.h>
#define MPI_Get_count_c MPI_Get_elements_x
#define MPI_Win_allocate_c MPI_Win_allocate
#define MPI_File_write_all_c MPI_File_write_all
#endif
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#define HAS_MOST_OF_4_0 0
#define PERSISTENT_FORM(Name) MPIX_##Name##_init
#else
#define HAS_MOST_OF_4_0 1
#define PERSISTENT_FORM(Name) MPI_##Name##_init
#endif

/* More ints than any MPI sends without waiting for the receive. */
#define LARGE 100000

static int rank, size, next, previous;

static inline void check(int holds, const char* condition, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: rank %d: false: %s\n", file, line, rank, condition);
  MPI_Abort(WORLD, 1);
}

static inline int class_of(int code) {
  int error_class;
  MPI_Error_class(code, &error_class);
  return error_class;
}

static inline int count_of(const MPI_Status* status, MPI_Datatype type) {
  int count;
  MPI_Get_count(status, type, &count);
  return count;
}

static inline int rank_in(MPI_Comm comm) {
  int result;
  MPI_Comm_rank(comm, &result);
  return result;
}

static inline int size_of(MPI_Comm comm) {
  int result;
  MPI_Comm_size(comm, &result);
  return result;
}

static inline int* numbers(int count, int first) {
  int* values = (int*)malloc(count * sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = first + i;
  return values;
}

static inline int are_numbers(const int* values, int count, int first) {
  for (int i = 0; i < count; i++)
    if (values[i] != first + i) return 0;
  return 1;
}

static inline int run_cases(void (*const cases[])(void), int count) {
  int initialized;
  MPI_Initialized(&initialized);
  if (!initialized) MPI_Init(NULL, NULL);
  rank = rank_in(WORLD);
  size = size_of(WORLD);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  for (int i = 0; i < count; i++) {
    cases[i]();
    MPI_Barrier(WORLD);
  }
  MPI_Finalize();
  if (rank == 0) puts("ok");
  return 0;
}

#endif
