#include "os/fibers/fortran_library.hpp"

#include <unistd.h>

#include <string_view>
#include <utility>

namespace tutti::os {

std::optional<FortranLibrary> FortranLibrary::take_over() {
  for (const dl_phdr_info& place : Module::loaded()) {
    if (std::string_view(place.dlpi_name).ends_with("/libgfortran.so.5"))
      return FortranLibrary(place);
  }
  return std::nullopt;
}

// Under mpiexec, standard output is a pipe, for which the library keeps no buffer. For a file it
// would keep one in each rank, and lose its text if the run ended early.
FortranLibrary::FortranLibrary(const dl_phdr_info& place)
    : module_(place.dlpi_name, place), environment_{"GFORTRAN_UNBUFFERED_PRECONNECTED=y"} {
  module_.destruct();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("GFORTRAN_")) environment_.push_back(*entry);
  }
  environment_.push_back(nullptr);
}

void FortranLibrary::construct(int argc, char** argv) const {
  char** const programs = std::exchange(environ, const_cast<char**>(environment_.data()));
  module_.construct(argc, argv);
  environ = programs;
}

}  // namespace tutti::os
