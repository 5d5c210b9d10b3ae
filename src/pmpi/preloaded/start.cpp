// Only an interceptor's library has this.

#include <dlfcn.h>

#include "pmpi/intercept.hpp"

namespace {

// Tutti's own MPI would take the program over before its first call, and simulate a job of one rank
// in each process.
[[gnu::constructor]] void refuse_simulated_mpi() {
  if (dlsym(RTLD_DEFAULT, "tutti_threading")) tutti::pmpi::end_job(tutti::pmpi::no_real_library);
  dlerror();  // the program is not to find this failure
}

}  // namespace
