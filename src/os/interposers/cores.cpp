// A rank sees its share of the simulated node as the whole machine, with cores numbered from 0. To
// bind a thread changes nothing but the answer to the next question.

#include <pthread.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/interposers/simulated_threads.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// 0 outside the ranks. A process's libraries ask before Tutti has started in it.
int simulated_cores() {
  if (Process* const process = Process::of_running_rank())
    return process->fibers().listener().cores();
  has_asked_for_cores = true;
  const char* const given = std::getenv(cores_variable);
  return given != nullptr ? std::max(std::atoi(given), 0) : 0;
}

struct ThreadBinding {
  std::optional<cpu_set_t> cores;
};

ThreadBinding& binding_of_caller() {
  static thread_local ThreadBinding of_thread;
  const Scheduler* const threads = Scheduler::of_running_rank();
  ThreadBinding* const of_rank =
      threads == nullptr || threads->is_first() ? rank_part<ThreadBinding>() : nullptr;
  return of_rank != nullptr ? *of_rank : of_thread;
}

bool names_caller(pid_t id) {
  return id == 0 || id == gettid();
}

bool is_own_process(pid_t id) {
  return simulated_cores() > 0 && (names_caller(id) || id == getpid());
}

// Both give an error number.
int get_binding(bool of_caller, std::size_t size, cpu_set_t* set) {
  const std::size_t cores = simulated_cores();
  if (size * 8 < cores) return EINVAL;
  CPU_ZERO_S(size, set);
  if (const std::optional<cpu_set_t>& own = binding_of_caller().cores; own && of_caller) {
    std::memcpy(set, &*own, std::min(size, sizeof *own));
    return 0;
  }
  for (std::size_t core = 0; core < cores; ++core)
    CPU_SET_S(core, size, set);
  return 0;
}

int set_binding(bool of_caller, std::size_t size, const cpu_set_t* set) {
  cpu_set_t allowed{};
  for (int core = 0; core < simulated_cores(); ++core) {
    if (CPU_ISSET_S(core, size, set)) CPU_SET(core, &allowed);
  }
  if (CPU_COUNT(&allowed) == 0) return EINVAL;
  if (of_caller) binding_of_caller().cores = allowed;
  return 0;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER long sysconf(int name) noexcept {
  const bool counts_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
  const int cores = counts_cores ? simulated_cores() : 0;
  return cores > 0 ? cores : __sysconf(name);
}

TUTTI_INTERPOSER int get_nprocs() noexcept {
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

TUTTI_INTERPOSER int get_nprocs_conf() noexcept {
  return static_cast<int>(sysconf(_SC_NPROCESSORS_CONF));
}

TUTTI_INTERPOSER int sched_getaffinity(pid_t id, std::size_t size, cpu_set_t* set) noexcept {
  if (!is_own_process(id)) return TUTTI_REAL(sched_getaffinity)(id, size, set);
  return minus_one_if(get_binding(names_caller(id), size, set));
}

TUTTI_INTERPOSER int sched_setaffinity(pid_t id, std::size_t size, const cpu_set_t* set) noexcept {
  if (!is_own_process(id)) return TUTTI_REAL(sched_setaffinity)(id, size, set);
  return minus_one_if(set_binding(names_caller(id), size, set));
}

TUTTI_INTERPOSER int pthread_getaffinity_np(pthread_t id, std::size_t size,
                                            cpu_set_t* set) noexcept {
  if (simulated_cores() > 0) return get_binding(id == pthread_self(), size, set);
  return TUTTI_REAL_VERSION(pthread_getaffinity_np, "GLIBC_2.3.4")(id, size, set);
}

TUTTI_INTERPOSER int pthread_setaffinity_np(pthread_t id, std::size_t size,
                                            const cpu_set_t* set) noexcept {
  if (simulated_cores() > 0) return set_binding(id == pthread_self(), size, set);
  return TUTTI_REAL_VERSION(pthread_setaffinity_np, "GLIBC_2.3.4")(id, size, set);
}

// Linux would refuse to start a real thread on a core that this machine lacks.
TUTTI_INTERPOSER int pthread_attr_setaffinity_np(pthread_attr_t* attributes, std::size_t size,
                                                 const cpu_set_t* set) noexcept {
  if (simulated_cores() > 0) return 0;
  return TUTTI_REAL_VERSION(pthread_attr_setaffinity_np, "GLIBC_2.3.4")(attributes, size, set);
}

TUTTI_INTERPOSER int sched_getcpu() noexcept {
  const int cores = simulated_cores();
  if (cores == 0) return TUTTI_REAL(sched_getcpu)();
  if (const std::optional<cpu_set_t>& own = binding_of_caller().cores) {
    int core = 0;
    while (!CPU_ISSET(core, &*own))
      ++core;
    return core;
  }
  if (Process::of_running_rank() == nullptr) return TUTTI_REAL(sched_getcpu)() % cores;
  const Scheduler* const threads = Scheduler::of_running_rank();
  return threads != nullptr ? threads->current().number() % cores : 0;
}
