#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "api/cuda/kernel_times.hpp"
#include "api/mpi/process.hpp"
#include "machine/gpus.hpp"
#include "model/model.hpp"

namespace tutti::cuda {

// Takes the arguments of a launch, and gives what the kernel does when its turn comes. Throws
// InputError.
using HostVersion = std::function<std::function<void()>(void** arguments)>;

// What becomes of a kernel that has been queued.
struct KernelFate {
  std::int32_t rule = KernelTimes::no_rule;
  bool runs_on_host = false;
};

// What the CUDA runtime needs of whoever runs the ranks. Each process that has ranks has one.
class Host {
 public:
  // Throws InputError.
  Host(mpi::Job& own_job, const machine::Gpus& node, const model::Gpus& model,
       std::span<const std::string> rules)
      : job(own_job), gpus(node), costs(model), kernel_times(rules) {}
  virtual ~Host() = default;

  // It costs no time, so a progress task may ask.
  virtual sim::Time now() = 0;

  // Null for nearly all kernels. `signature` is the demangled name.
  virtual HostVersion host_version_of(std::string_view signature) = 0;
  virtual void count_kernel(std::string_view name, KernelFate fate) = 0;

  // Ends the run, since it asks for what Tutti cannot do.
  virtual void refuse(std::string_view reason) = 0;

  mpi::Job& job;
  const machine::Gpus& gpus;
  const model::Gpus& costs;
  const KernelTimes kernel_times;
};

// Null outside a run.
inline Host* host = nullptr;

inline kernel::Port& port() {
  return host->job.port();
}

bool is_used_by(const mpi::Process& process);

// Where a byte of the rank whose turn it is lies now: its stack and variables may be put away.
std::byte* locate(const void* address);

// Such as "cudaMalloc", for the `function` of a kernel::CallSite. MPI's come before these.
inline constexpr std::uint32_t first_row = 1 << 12;
std::string_view function_name(std::uint32_t row);

}  // namespace tutti::cuda
