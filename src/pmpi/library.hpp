#pragma once

// A real MPI library of any ABI that Tutti has tables for. No MPI is needed to build this.

#include <string>
#include <string_view>

#include "base/abis.hpp"
#include "pmpi/handles.hpp"

namespace tutti::pmpi {

// Its constants and functions, under MPI's own names. A function leads to the library's PMPI_ form,
// past all interceptors, and is null if the library lacks it.
struct Library {
  const Abi* abi;
  void* module;  // for dlsym

#include "library_members.inc"
};

// Empty until one of the two below has been called: real.MPI_Barrier(real.MPI_COMM_WORLD).
extern Library real;

inline constexpr const char* no_real_library =
    "the program has loaded no real MPI library; build it with MPICH's or Open MPI's mpicc";

// Takes the library that the program has loaded. Throws InputError.
void use_loaded_library();

// Loads the library of the mpiexec or srun that has started this process. Messages say that `user`
// needs one, and show `example` as the words after "mpiexec -n 4". Throws InputError.
void use_launchers_library(std::string_view user, std::string_view example);

// Its name and release, such as "Open MPI 4.1.4".
std::string version();

}  // namespace tutti::pmpi
