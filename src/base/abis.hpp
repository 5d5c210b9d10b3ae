#pragma once

// The ABIs of MPI that Tutti has, by the names of their libraries.

#include <array>
#include <string_view>

namespace tutti {

struct Abi {
  std::string_view name;
  const char* library;
  const char* fortran_library = nullptr;

  // Nearly empty libraries, which keep the real ones of those names from being loaded.
  std::string_view stand_ins;
  std::string_view fortran_stand_ins;
};

inline constexpr std::array<Abi, 3> abis = {{
    {"mpich", "libmpi.so.12", "libmpifort.so.12", "libmpich.so.12", "libmpichfort.so.12"},
    {"openmpi", "libmpi.so.40", "libmpi_mpifh.so.40", "",
     "libmpi_usempi_ignore_tkr.so.40 libmpi_usempif08.so.40"},
    {"standard", "libmpi_abi.so.1"},
}};

inline constexpr const Abi& mpich_abi = abis[0];
inline constexpr const Abi& open_mpi_abi = abis[1];
inline constexpr const Abi& standard_abi = abis[2];

// The library that chooses among them as a process runs.
inline constexpr const char* dispatch_library = "libtutti-dispatch.so";

// Null unless it is an MPI library, for any language.
constexpr const Abi* abi_of_library(std::string_view name) {
  if (!name.starts_with("libmpi")) return nullptr;
  if (name == standard_abi.library) return &standard_abi;
  if (name.ends_with(".so.40")) return &open_mpi_abi;
  return name.ends_with(".so.12") ? &mpich_abi : nullptr;
}

}  // namespace tutti
