#pragma once

#include <optional>
#include <string>

namespace tutti::os {

// Why the program's ranks cannot share a process, as a clause: "it is a script". Any file may be
// given. Throws InputError, with the reason in a user's words, if it cannot run at all.
std::optional<std::string> inspect_program(const std::string& path);

// Whether the program names the library of MPI 5's standard ABI.
bool needs_standard_abi(const std::string& path);

// False if neither the program nor a library of its own can ask for them.
bool may_need_fortran_bindings(const std::string& path);

// Of this process's own executable.
bool is_linked_with_mpi();
bool starts_mpi();

// Throws InputError if this process has loaded an MPI library with another ABI.
void require_no_other_mpi();

}  // namespace tutti::os
