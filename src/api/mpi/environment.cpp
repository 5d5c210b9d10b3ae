#include "api/mpi/environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "api/mpi/error.hpp"
#include "api/mpi/p2p/freed_requests.hpp"
#include "api/mpi/window/window.hpp"

namespace tutti::mpi {
namespace {

// Kept only for a rank that may have threads.
struct Threading {
  ThreadLevel level = ThreadLevel::single;
  std::thread::id main;
};

}  // namespace

void initialize(Process& process, ThreadLevel level) {
  if (process.stage() == Process::Stage::running) {
    fail(ErrorClass::other, "MPI is already initialised: ask MPI_Initialized first");
  }
  if (process.stage() == Process::Stage::finalized) {
    fail(ErrorClass::other, "MPI cannot be initialised again after MPI_Finalize");
  }
  process.set_stage(Process::Stage::running);
  process.open();
  process.job().rank_starts(process.rank());
  if (level != ThreadLevel::single)
    process.local<Threading>() = {level, std::this_thread::get_id()};
}

void finalize(Process& process) {
  if (process.stage() != Process::Stage::running) {
    fail(ErrorClass::other, "it ends MPI_Init, once: a session ends with MPI_Session_finalize");
  }
  wait_for_freed_sends(process);
  close_windows(process);
  process.close();
  process.set_stage(Process::Stage::finalized);
}

ThreadLevel thread_level(const Process& process) {
  const Threading* threading = process.find_local<Threading>();
  return threading ? threading->level : ThreadLevel::single;
}

bool is_main_thread(const Process& process) {
  const Threading* threading = process.find_local<Threading>();
  return !threading || threading->main == std::this_thread::get_id();
}

double wall_time(Process& process) {
  return sim::to_seconds(process.port().read_clock());
}

void* allocate_memory(std::int64_t bytes) {
  void* memory = std::malloc(std::max<std::int64_t>(bytes, 1));
  if (!memory) fail(ErrorClass::no_mem, "cannot allocate {} bytes", bytes);
  return memory;
}

void free_memory(void* memory) {
  std::free(memory);
}

}  // namespace tutti::mpi
