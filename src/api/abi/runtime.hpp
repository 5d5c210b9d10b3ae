#pragma once

// What the runtime needs of the bindings.

#include <cstdint>
#include <string_view>

#include "api/mpi/process.hpp"

namespace tutti::abi {

// The rank for which MPI calls are made. Null outside a run.
inline mpi::Process* current_process = nullptr;

// For a breakpoint's condition, since on some processors a debugger cannot call a function.
extern "C" {
[[gnu::visibility("default")]] inline int tutti_running_rank = -1;
}

inline void set_current(mpi::Process* process) {
  current_process = process;
  tutti_running_rank = process ? process->rank() : -1;
}

// What a rank that is a process of its own puts in front of every MPI call. One thread passes at a
// time, and may pass again from a callback.
class Gate {
 public:
  virtual ~Gate() = default;
  virtual void lock() noexcept = 0;
  virtual void unlock() noexcept = 0;
};

// Null on fibers.
inline Gate* gate = nullptr;

// Lasts as long as an MPI call.
class Exclusive {
 public:
  Exclusive() {
    if (gate) [[unlikely]]
      gate->lock();
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;
  ~Exclusive() {
    if (gate) [[unlikely]]
      gate->unlock();
  }
};

// Such as "MPI_Send", for the `function` of a kernel::CallSite.
std::string_view function_name(std::uint32_t row);

}  // namespace tutti::abi
