/* Races in windows and files, epochs that are left open, and their correct twins. */

#include "cases.h"

static int cells[8];

static MPI_Win expose(void) {
  MPI_Win window;
  MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, WORLD, &window);
  return window;
}

static MPI_Group group_of(int count, const int* ranks) {
  MPI_Group all, some;
  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, count, ranks, &some);
  MPI_Group_free(&all);
  return some;
}

static MPI_File scratch_file(void) {
  MPI_File file;
  MPI_File_open(WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  return file;
}

CASE(puts_between_fences) {
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  if (rank > 1) MPI_Put(&rank, 1, MPI_INT, 0, 1, 1, MPI_INT, window); /* fault */
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

CASE(get_under_shared_lock) {
  int value;
  MPI_Win window = expose();
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  if (rank == 1) MPI_Accumulate(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
  if (rank == 2) MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window); /* fault */
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
}

CASE(get_after_local_flush) {
  int value;
  MPI_Win window = expose();
  MPI_Win_lock_all(0, window);
  MPI_Put(&rank, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window);
  MPI_Win_flush_local(rank ^ 1, window);
  MPI_Get(&value, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window); /* fault */
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

CASE(puts_in_one_exposure) {
  MPI_Win window = expose();
  MPI_Group others = rank == 0 ? group_of(3, (int[]){1, 2, 3}) : group_of(1, (int[]){0});
  if (rank == 0) {
    MPI_Win_post(others, 0, window);
    MPI_Win_wait(window);
  } else {
    MPI_Win_start(others, 0, window);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window); /* fault */
    MPI_Win_complete(window);
  }
  MPI_Group_free(&others);
  MPI_Win_free(&window);
}

CASE(store_meets_get) {
  int value;
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  if (rank == 1) MPI_Get(&value, 1, MPI_INT, 0, 2, 1, MPI_INT, window); /* fault */
  cells[2] = 7;
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

CASE(store_meets_put) {
  MPI_Win window = expose();
  MPI_Win_lock_all(0, window);
  if (rank == 1) MPI_Put(&rank, 1, MPI_INT, 0, 2, 1, MPI_INT, window); /* fault */
  cells[2] = 7;
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

CASE(origin_buffer_changed) {
  int value = 1;
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  MPI_Put(&value, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window); /* fault */
  value = 2;
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

CASE(put_of_unfinished_get) {
  int value = 1;
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  MPI_Get(&value, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window);
  MPI_Put(&value, 1, MPI_INT, rank ^ 1, 1, 1, MPI_INT, window); /* fault */
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

CASE(false_no_put) {
  MPI_Win window = expose();
  MPI_Win_fence(MPI_MODE_NOPUT, window); /* fault */
  MPI_Put(&rank, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

CASE(false_no_precede) {
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window); /* fault */
  MPI_Win_free(&window);
}

CASE(freed_without_fence) {
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, rank ^ 1, 0, 1, MPI_INT, window);
  MPI_Win_free(&window); /* fault */
}

CASE(finalized_with_lock) {
  MPI_Win_lock_all(0, expose());
  MPI_Finalize(); /* fault */
  exit(0);
}

CASE(put_of_other_type) {
  MPI_Win window = expose();
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, rank ^ 1, 0, 1, MPI_FLOAT, window); /* fault */
}

CASE(read_without_sync) {
  int value;
  MPI_File file = scratch_file();
  MPI_File_write_at(file, 4 * rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
  MPI_File_read_at(file, 4 * (rank ^ 1), &value, 1, MPI_INT, MPI_STATUS_IGNORE); /* fault */
  MPI_File_close(&file);
}

CASE(written_buffer_changed) {
  MPI_Request request;
  MPI_File file = scratch_file();
  MPI_File_iwrite_at(file, 4 * rank, cells, 1, MPI_INT, &request); /* fault */
  cells[0] = 1;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

CASE(ok_epochs_in_turn) {
  int value;
  MPI_Win window = expose();
  for (int turn = 0; turn < RANKS; turn++) {
    cells[1] = turn;
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    if (rank == turn) MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Get(&value, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
    MPI_Accumulate(&rank, 1, MPI_INT, 0, 2, 1, MPI_INT, MPI_SUM, window);
    cells[3] = turn;
    MPI_Win_fence(0, window);
    require(value == turn, "what rank 0 stored");
  }
  MPI_Win_free(&window);
}

CASE(ok_read_modify_write) {
  int value;
  MPI_Request request;
  MPI_Win window = expose();
  for (int with_request = 0; with_request < 2; with_request++) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    if (with_request) {
      MPI_Rget(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
      MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
      MPI_Win_flush_local(0, window);
    }
    value++;
    MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_free(&window);
  require(rank != 0 || cells[0] == 2 * RANKS, "two increments from each rank");
}

/* A store, and then each rank's put, come one after the other through messages alone. */
CASE(ok_ordered_by_messages) {
  MPI_Win window = expose();
  MPI_Win_lock_all(0, window);
  if (rank == 0) {
    cells[0] = -1;
  } else {
    MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
  }
  if (rank + 1 < RANKS) MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, WORLD);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

/* Rank 0 sees each put in its memory, and only then lets the next rank make its own. */
CASE(ok_ordered_by_polling) {
  MPI_Win window = expose();
  MPI_Win_lock_all(0, window);
  for (int next = 1; rank == 0 && next < RANKS; next++) {
    cells[0] = 0;
    MPI_Send(NULL, 0, MPI_INT, next, 0, WORLD);
    while (cells[0] != next)
      MPI_Win_sync(window);
  }
  if (rank > 0) {
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

CASE(ok_interleaved_puts) {
  int values[2] = {rank, rank};
  MPI_Datatype spread;
  MPI_Win window = expose();
  MPI_Type_vector(2, 1, RANKS, MPI_INT, &spread);
  MPI_Type_commit(&spread);
  MPI_Win_fence(0, window);
  MPI_Put(values, 2, MPI_INT, 0, rank, 1, spread, window);
  MPI_Win_fence(0, window);
  MPI_Type_free(&spread);
  MPI_Win_free(&window);
}

CASE(ok_file_in_order) {
  int value;
  MPI_Request request;
  MPI_File file = scratch_file();
  MPI_File_write_at(file, 4 * rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, 4 * rank, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_sync(file);
  MPI_File_iread_at_all(file, 4 * (rank ^ 1), &value, 1, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(value == (rank ^ 1), "what the partner wrote");
  MPI_File_set_atomicity(file, 1);
  MPI_File_write_at(file, 0, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}
