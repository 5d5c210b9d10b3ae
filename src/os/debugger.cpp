#include "os/debugger.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <string>

#include "base/code/loaded_code.hpp"
#include "base/output.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

bool is_traced() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0";
  }
  return false;
}

}  // namespace

bool is_debugged() {
  return is_traced() || code_named("vgpreload_core-amd64-linux.so");
}

// Raw system calls, since a rank's signals and sleeps are Tutti's own.
void stop_for_debugger(int rank) {
  if (is_traced()) {
    syscall(SYS_tkill, TUTTI_REAL(gettid)(), SIGTRAP);
    return;
  }
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);  // where Yama lets only ancestors attach
  write_error(fmt::format("tutti: rank {} waits in MPI_Init for a debugger: gdb -p {}\n", rank,
                          TUTTI_REAL(getpid)()));
  constexpr int milliseconds_between_looks = 100;
  while (!is_traced())
    syscall(SYS_poll, nullptr, 0, milliseconds_between_looks);
  prctl(PR_SET_PTRACER, 0);
}

}  // namespace tutti::os
