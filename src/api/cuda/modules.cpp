#include "api/cuda/modules.hpp"

#include <mutex>
#include <string>

#include "base/code/copies.hpp"
#include "exec/gpu_messages.hpp"
#include "os/memory.hpp"
#include "os/spin_lock.hpp"

namespace tutti::cuda {
namespace {

// What is worked out at a kernel's first launch.
struct KernelFacts {
  std::string name;
  std::int32_t rule;
  HostVersion host_version;
};

struct Modules {
  using Kernels = std::map<std::string, std::optional<KernelFacts>, std::less<>>;

  Kernels kernels;                                   // by symbol
  std::map<std::uint64_t, Kernels::iterator> stubs;  // by address
  std::map<std::uint64_t, std::size_t> variables;
};

constinit os::SpinLock modules_lock;

// Never destroyed: a destructor of the program's may launch a kernel.
Modules& modules() {
  static Modules& all = *new Modules;
  return all;
}

// The same for all ranks, although each may have a copy of the module.
std::uint64_t key_of(const void* address) {
  return original_address(os::address_of(address));
}

const KernelFacts& facts_of(const void* stub) {
  const std::lock_guard lock(modules_lock);
  const auto found = modules().stubs.find(key_of(stub));
  require(found != modules().stubs.end(), cudaErrorInvalidResourceHandle);
  auto& [symbol, facts] = *found->second;
  if (!facts) {
    const KernelName name(symbol);
    facts = {name.family, host->kernel_times.rule_for(name), host->host_version_of(name.signature)};
  }
  return *facts;
}

bool is_possible(dim3 grid, dim3 block) {
  const auto within = [](dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
  };
  return within(grid, INT32_MAX, 65535, 65535) && within(block, 1024, 1024, 64) &&
         block.x * block.y * block.z <= 1024;
}

}  // namespace

void register_kernel(const void* stub, const char* symbol) {
  const std::lock_guard lock(modules_lock);
  modules().stubs[key_of(stub)] = modules().kernels.try_emplace(symbol).first;
}

void register_variable(const void* shadow, std::size_t bytes) {
  const std::lock_guard lock(modules_lock);
  modules().variables[key_of(shadow)] = bytes;
}

void require_kernel(const void* stub) {
  facts_of(stub);
}

Work work_of_kernel(const Call& call, const void* stub, dim3 grid, dim3 block, void** arguments) {
  const KernelFacts& facts = facts_of(stub);
  require(is_possible(grid, block));
  sim::Time duration = host->costs.kernel_start;
  if (facts.rule != KernelTimes::no_rule)
    duration = std::max(duration, host->kernel_times.rules()[facts.rule].duration);
  const Work work = timed_work(
      {exec::gpu_pause(call.runtime.rank, duration)},
      facts.host_version ? facts.host_version(arguments) : [] {});
  return {[&facts, work] {
    host->count_kernel(facts.name, {facts.rule, facts.host_version != nullptr});
    return work.make();
  }};
}

Block variable_of(Call& call, const void* shadow) {
  const std::lock_guard lock(modules_lock);
  const auto found = modules().variables.find(key_of(shadow));
  require(found != modules().variables.end(), cudaErrorInvalidSymbol);
  void*& memory = call.device().variables[shadow];
  if (memory == nullptr)
    memory = call.runtime.memory.allocate(found->second, cudaMemoryTypeDevice, call.thread.device);
  return {os::address_of(memory), found->second};
}

}  // namespace tutti::cuda
