#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tutti::os {

// Why the program's ranks cannot share a process, as a clause: "it is a script". Any file may be
// given. Throws InputError, with the reason in a user's words, if it cannot run at all.
std::optional<std::string> inspect_program(const std::string& path);

// Throws InputError if it cannot run, or if a preloaded library would not see its calls of MPI.
void require_shared_mpi(const std::string& path);

// Those that the program itself names. A script names none.
std::vector<std::string> libraries_named_by(const std::string& path);

// Whether it may load more as it runs.
bool opens_libraries(const std::string& path);

// Whether it imports a function that starts ranks.
bool spawns_ranks(const std::string& path);

// Of this process's own executable.
bool is_linked_with_mpi();
bool starts_mpi();

// Throws InputError if this process has loaded an MPI library whose ABI Tutti lacks.
void require_no_other_mpi();

}  // namespace tutti::os
