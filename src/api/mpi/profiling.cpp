#include "api/mpi/profiling.hpp"

#include "base/region_name.hpp"

namespace tutti::mpi {

void control_profiling(Process* process, int level, const char* maybe_name) {
  if (!process || !process->port().is_timed()) return;
  process->enter({});
  process->port().note_control(level, region_name(level, maybe_name));
  process->leave();
}

}  // namespace tutti::mpi
