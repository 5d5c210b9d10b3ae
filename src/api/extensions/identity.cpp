#include <tutti.h>
#include <unistd.h>

#include "api/abi/runtime.hpp"
#include "os/pretended_pid.hpp"

using namespace tutti;

int tutti_rank() {
  return abi::current_process ? abi::current_process->rank() : -1;
}

int tutti_pretended_pid() {
  const abi::Exclusive exclusive;
  os::pretended_pid = tutti_pretended_pid;
  return abi::current_process ? abi::current_process->rank() + 1 : getpid();
}
