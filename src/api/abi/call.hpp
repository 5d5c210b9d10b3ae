#pragma once

// The steps that every binding takes around its own work.

#include <mpi.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "api/abi/caller.hpp"
#include "api/abi/runtime.hpp"

namespace tutti::abi {

[[noreturn]] void refuse_without_rank();

inline mpi::Process& process() {
  if (!current_process) refuse_without_rank();
  return *current_process;
}

inline mpi::Job& job() {
  return process().job();
}

// Only between enter and leave.
inline kernel::Port& port() {
  return current_process->port();
}

inline mpi::Process::Stage stage() {
  return current_process ? current_process->stage() : mpi::Process::Stage::before_init;
}

inline bool is_running() {
  return current_process && current_process->is_open();
}

inline void enter(std::uint32_t row, const void* frame) {
  current_process->enter({row, return_address_in_program(frame)});
}

inline void leave() {
  current_process->leave();
}

// An error with a code from the program, or of a communicator that the call does not name.
class CodedError : public std::runtime_error {
 public:
  CodedError(int error_code, const std::string& message, mpi::Ref<mpi::Communicator> blamed = {})
      : std::runtime_error(message), code(error_code), comm(std::move(blamed)) {}

  int code;
  mpi::Ref<mpi::Communicator> comm;
};

// The handle of the communicator, session, window or file whose handler gets a call's errors.
inline int blamed(int handle) {
  return handle;
}

int blamed(MPI_File file);

template <class Handle>
int blamed(const Handle* handle) {
  return handle ? blamed(*handle) : MPI_COMM_NULL;
}

// A handler may wait or never return, so it must not run while an exception is in flight. The first
// of these is called in the catch block, and lets through what is not MPI's; the second after it.
[[gnu::cold]] void keep_failure();
[[gnu::cold]] int handle_failure(std::uint32_t row, int blamed, bool entered);

[[gnu::cold]] int refuse_outside_mpi(std::uint32_t row);
[[gnu::cold]] int refuse_unimplemented(std::uint32_t row, int blamed);

}  // namespace tutti::abi
