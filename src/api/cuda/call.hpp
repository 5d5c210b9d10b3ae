#pragma once

// The steps that every function of CUDA and NCCL takes around its own work.

#include <algorithm>
#include <span>

#include "api/cuda/host.hpp"
#include "api/cuda/runtime.hpp"

// Where the program has called the function that this stands in.
#define TUTTI_SITE_IN(space)                                                    \
  ::tutti::kernel::CallSite {                                                   \
    ::tutti::cuda::row_of(__func__, space::function_names, space::first_row),   \
        reinterpret_cast<::tutti::kernel::Address>(__builtin_return_address(0)) \
  }
#define CUDA_SITE TUTTI_SITE_IN(::tutti::cuda)

namespace tutti::cuda {

consteval std::uint32_t row_of(std::string_view name, std::span<const std::string_view> names,
                               std::uint32_t first) {
  std::uint32_t index = 0;
  while (names[index] != name)
    ++index;
  return first + index;
}

// One call of the program's.
struct Call {
  Runtime& runtime;
  Thread& thread;
  kernel::CallSite site;
  bool means_own_stream = false;  // by stream 0

  // These throw Error if there is no such thing.
  Device& device(int number) const;
  Device& device() const { return device(thread.device); }
  StreamRef stream(cudaStream_t handle, int device_of_default) const;
  StreamRef stream(cudaStream_t handle) const { return stream(handle, thread.device); }
  std::shared_ptr<Event> event(cudaEvent_t handle) const;

  Block block_at(const void* address) const {
    return runtime.memory.block_at(address, thread.device);
  }
};

// A function that is called at once, and is not kept.
class Body {
 public:
  template <class Function>
  Body(const Function& function)
      : function_(&function), invoke_([](const void* kept, Call& call) -> int {
          const Function& run = *static_cast<const Function*>(kept);
          if constexpr (std::is_void_v<decltype(run(call))>)
            return run(call), 0;
          else
            return run(call);
        }) {}

  int operator()(Call& call) const { return invoke_(function_, call); }

 private:
  const void* function_;
  int (*invoke_)(const void*, Call&);
};

// Whether a call uses the port. One that does not costs no time, and does not end a spin.
enum class Timing : bool { untimed, timed };

// Lets one thread in, and ends the run at an InputError. The body throws nothing else.
int run_call(kernel::CallSite site, Timing timing, Body body);

// For CUDA's own functions, whose bodies may throw Error.
cudaError_t serve(kernel::CallSite site, Body body, Timing timing = Timing::timed);
inline cudaError_t answer(kernel::CallSite site, Body body) {
  return serve(site, body, Timing::untimed);
}

// Warns that the program has called a function that Tutti lacks.
void warn_of_lacking(const char* name, void* caller);

}  // namespace tutti::cuda
