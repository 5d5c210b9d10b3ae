// A command that a rank runs is real. The rank is charged for what it has computed.

#include <sys/resource.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "os/real.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

// Of the children that have been waited for.
double seconds_of_children() {
  rusage used{};
  TUTTI_REAL(getrusage)(RUSAGE_CHILDREN, &used);
  return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
}

int charging_command(auto wait) {
  if (world_of_running_rank == nullptr) return wait();
  const double earlier = seconds_of_children();
  const sim::Time start = world_of_running_rank->now();
  const int status = wait();
  const int error = errno;
  world_of_running_rank->charge_command(seconds_of_children() - earlier, start);
  errno = error;
  return status;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int system(const char* command) {
  return charging_command([=] { return TUTTI_REAL(system)(command); });
}

TUTTI_INTERPOSER int pclose(std::FILE* pipe) {
  return charging_command([=] { return TUTTI_REAL(pclose)(pipe); });
}
