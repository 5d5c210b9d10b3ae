/* Attributes, errors, info objects and the profiling interface. */
#include "check.h"

static int deleted, handled, profiled, finalizing;

static int count_deletion(int owner, int keyval, void* value, void* state) {
  CHECK(state == &deleted);
  deleted += *(int*)value;
  return MPI_SUCCESS;
}

static void attributes_of_communicators(void) {
  int copied, kept, flag, one = 1, ten = 10, *value;
  MPI_Comm first, second;
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &value, &flag);
  CHECK(flag && *value >= 32767);

  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, count_deletion, &copied, &deleted);
  MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_NULL_DELETE_FN, &kept, NULL);
  MPI_Comm_dup(WORLD, &first);
  MPI_Comm_set_attr(first, copied, &one);
  MPI_Comm_set_attr(first, copied, &ten);
  MPI_Attr_put(first, kept, &one);
  CHECK(deleted == 1);
  MPI_Comm_dup(first, &second);
  MPI_Attr_get(second, kept, &value, &flag);
  CHECK(!flag);
  MPI_Comm_get_attr(second, copied, &value, &flag);
  CHECK(flag && value == &ten);
  MPI_Comm_delete_attr(second, copied);
  MPI_Comm_free_keyval(&copied);
  MPI_Comm_free(&first);
  MPI_Comm_free(&second);
  CHECK(deleted == 21 && copied == MPI_KEYVAL_INVALID);
}

static void attributes_of_a_predefined_type_are_the_ranks_own(void) {
  int keyval, flag, own = rank + 1, *value;
  MPI_Datatype copy;
  deleted = 0;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_deletion, &keyval, &deleted);
  MPI_Type_set_attr(MPI_INT, keyval, &own);
  MPI_Barrier(WORLD);
  MPI_Type_dup(MPI_INT, &copy);
  MPI_Type_get_attr(copy, keyval, &value, &flag);
  CHECK(flag && *value == rank + 1);
  MPI_Type_free(&copy);
  MPI_Type_delete_attr(MPI_INT, keyval);
  CHECK(deleted == 2 * own);
}

static int communicate_while_finalizing(MPI_Comm comm, int keyval, void* value, void* state) {
  MPI_Allreduce(&(int){1}, &finalizing, 1, MPI_INT, MPI_SUM, WORLD);
  return MPI_SUCCESS;
}

static void callback_at_the_end(void) {
  int keyval;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, communicate_while_finalizing, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
}

static void note_error(MPI_Comm* comm, int* code, ...) {
  handled = class_of(*code);
  MPI_Barrier(*comm);
}

static void handlers_are_inherited_and_may_communicate(void) {
  MPI_Comm parent, child;
  MPI_Errhandler made, found;
  MPI_Comm_create_errhandler(note_error, &made);
  MPI_Comm_dup(WORLD, &parent);
  MPI_Comm_set_errhandler(parent, made);
  MPI_Comm_dup(parent, &child);
  MPI_Comm_get_errhandler(child, &found);
  CHECK(found == made);
  MPI_Errhandler_free(&made);
  MPI_Errhandler_free(&found);
  MPI_Comm_free(&parent);
  CHECK(class_of(MPI_Send(&rank, 1, MPI_INT, size, 0, child)) == MPI_ERR_RANK);
  CHECK(handled == MPI_ERR_RANK);
  MPI_Comm_call_errhandler(child, MPI_ERR_OTHER);
  CHECK(handled == MPI_ERR_OTHER);
}

static void bad_arguments(void) {
  MPI_Group group;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  CHECK(class_of(MPI_Send(&rank, -1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_COUNT);
  CHECK(class_of(MPI_Send(&rank, 1, MPI_INT, 0, -5, WORLD)) == MPI_ERR_TAG);
  CHECK(class_of(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_BUFFER);
  CHECK(class_of(MPI_Send(&rank, 1, MPI_DATATYPE_NULL, 0, 0, WORLD)) == MPI_ERR_TYPE);
  CHECK(class_of(MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_NULL)) == MPI_ERR_COMM);
  CHECK(class_of(MPI_Bsend(&rank, 1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_BUFFER);
  CHECK(class_of(MPI_Comm_rank(WORLD, NULL)) == MPI_ERR_ARG);
  CHECK(class_of(MPI_Cartdim_get(WORLD, &handled)) == MPI_ERR_TOPOLOGY);
  MPI_Comm_group(WORLD, &group);
  CHECK(class_of(MPI_Group_incl(group, 1, &size, &group)) == MPI_ERR_RANK);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void truncation_goes_to_the_requests_communicator(void) {
  int out[2] = {1, 2}, in[3] = {0};
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Comm comm;
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
#ifndef TUTTI
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN); /* MPICH asks this one */
#endif
  MPI_Irecv(&in[0], 1, MPI_INT, previous, 0, comm, &requests[0]);
  MPI_Irecv(&in[1], 1, MPI_INT, previous, 1, comm, &requests[1]);
  MPI_Send(out, 1, MPI_INT, next, 0, comm);
  MPI_Send(out, 2, MPI_INT, next, 1, comm);
  CHECK(class_of(MPI_Waitall(2, requests, statuses)) == MPI_ERR_IN_STATUS);
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && in[0] == 1 && in[2] == 0);
  CHECK(class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void the_programs_own_errors(void) {
  int error_class, code, length;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Add_error_class(&error_class);
  MPI_Add_error_code(error_class, &code);
  MPI_Add_error_string(code, "ours");
  MPI_Error_string(code, text, &length);
  CHECK(class_of(code) == error_class && strcmp(text, "ours") == 0 && length == 4);
}

static void info_objects(void) {
  char text[MPI_MAX_INFO_KEY];
  int count, flag, room = 3;
  MPI_Info info, copy;
  MPI_Info_create(&info);
  MPI_Info_set(info, "a", "old");
  MPI_Info_set(info, "b", "value");
  MPI_Info_set(info, "a", "new");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "a");
  MPI_Info_get_nkeys(info, &count);
  MPI_Info_get_nthkey(info, 0, text);
  CHECK(count == 1 && strcmp(text, "b") == 0);
  MPI_Info_get(copy, "a", 3, text, &flag);
  CHECK(flag && strcmp(text, "new") == 0);
#if HAS_MOST_OF_4_0
  MPI_Info_get_string(copy, "b", &room, text, &flag);
  CHECK(flag && room == 6 && strcmp(text, "va") == 0);
#endif
  MPI_Info_get_valuelen(info, "a", &count, &flag);
  CHECK(!flag);
  MPI_Info_free(&info);
  CHECK(info == MPI_INFO_NULL);
}

int MPI_Pcontrol(const int level, ...) {
  profiled = level;
  return PMPI_Pcontrol(level);
}

static void odds_and_ends(void) {
  const double start = MPI_Wtime();
  int* memory;
  while (MPI_Wtime() < start + 1e-6) {
  }
  CHECK(MPI_Wtick() > 0 && MPI_Comm_f2c(MPI_Comm_c2f(WORLD)) == WORLD);
  CHECK(MPI_Pcontrol(2) == MPI_SUCCESS && profiled == 2);
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
  *memory = 1;
  MPI_Free_mem(memory);
}

int main(void) {
  void (*const cases[])(void) = {
      attributes_of_communicators,
      attributes_of_a_predefined_type_are_the_ranks_own,
      callback_at_the_end,
      handlers_are_inherited_and_may_communicate,
      bad_arguments,
      truncation_goes_to_the_requests_communicator,
      the_programs_own_errors,
      info_objects,
      odds_and_ends,
  };
  int flag;
  MPI_Initialized(&flag);
  CHECK(!flag);
  run_cases(cases, LENGTH(cases));
  MPI_Finalized(&flag);
  CHECK(flag && finalizing == size);
  return 0;
}
