#pragma once

// MPI_T. Its functions give their own error codes, and call no handler. It has one category, of
// control variables, and no performance variables, events or enumerations.

#include <mpi.h>

#include <string_view>

namespace tutti::abi::tools {

// Where a program wants text, and its length. Either may be null.
struct TextOut {
  char* room;
  int* length;

  void write(std::string_view text) const;
};

int start(int wanted, int* provided);
int stop();

// Gives `code`, or MPI_T_ERR_NOT_INITIALIZED as all the others do.
int answer(int code);
int give(int value, int* result);

int count_variables(int* count);
int find_variable(const char* name, int* index);
int describe_variable(int index, TextOut name, int* verbosity, MPI_Datatype* type,
                      MPI_T_enum* enumeration, TextOut description, int* binding, int* scope);
int bind_variable(int index, MPI_T_cvar_handle* handle, int* count);
int unbind_variable(MPI_T_cvar_handle* handle);
int read_variable(MPI_T_cvar_handle handle, void* buffer);
int write_variable(MPI_T_cvar_handle handle);

int check_category(int index);
int find_category(const char* name, int* index);
int describe_category(int index, TextOut name, TextOut description, int* control_variables,
                      int* performance_variables, int* categories);
int list_variables(int category, int room, int* indices);
int count_events(int category, int* count);

int open_session(MPI_T_pvar_session* session);
int close_session(MPI_T_pvar_session* session);

// Gives `code` if the session is a good one.
int in_session(MPI_T_pvar_session session, int code);

// Starting, stopping and resetting all of a session's variables succeeds.
int act_on_all(MPI_T_pvar_session session, MPI_T_pvar_handle handle);

}  // namespace tutti::abi::tools
