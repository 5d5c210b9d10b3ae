#include "api/cuda/call.hpp"

#include <cstdlib>
#include <utility>

#include "api/abi/runtime.hpp"
#include "base/code/copies.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "exec/executor.hpp"

// The library sets it on the way to a function, if the program has named the per-thread form.
extern "C" {
[[gnu::visibility("default")]] constinit thread_local bool tutti_means_own_stream = false;
}

namespace tutti::cuda {
namespace {

constexpr std::uint32_t lacking_row = first_row + std::size(function_names);

}  // namespace

bool is_used_by(const mpi::Process& process) {
  return process.find_local<Runtime>() != nullptr;
}

std::byte* locate(const void* address) {
  return host->job.executor().locator().locate(reinterpret_cast<kernel::Address>(address));
}

std::string_view function_name(std::uint32_t row) {
  return row == lacking_row ? "a function that Tutti lacks" : function_names[row - first_row];
}

Device& Call::device(int number) const {
  require(!runtime.devices.empty(), cudaErrorNoDevice);
  require(number >= 0 && number < std::ssize(runtime.devices), cudaErrorInvalidDevice);
  return runtime.devices[number];
}

StreamRef Call::stream(cudaStream_t handle, int device_of_default) const {
  if (handle == nullptr) handle = means_own_stream ? cudaStreamPerThread : cudaStreamLegacy;
  const StreamRef& legacy = device(device_of_default).streams.front();
  if (handle == cudaStreamLegacy) return legacy;
  if (handle == cudaStreamPerThread) {
    StreamRef& own = thread.own_streams[device_of_default];
    if (!own) own = runtime.new_stream(device_of_default, cudaStreamDefault, 0);
    return own;
  }
  StreamRef found = runtime.streams.find(handle);
  require(found != nullptr, cudaErrorInvalidResourceHandle);
  return found;
}

std::shared_ptr<Event> Call::event(cudaEvent_t handle) const {
  std::shared_ptr<Event> found = runtime.events.find(handle);
  require(found != nullptr, cudaErrorInvalidResourceHandle);
  return found;
}

int run_call(kernel::CallSite site, Timing timing, Body body) {
  const bool means_own_stream = std::exchange(tutti_means_own_stream, false);
  const abi::Exclusive exclusive;
  mpi::Process* const process = abi::current_process;
  if (process == nullptr) {
    write_error(
        "tutti: no rank is running: start the program with 'tutti run -n RANKS --platform h100 "
        "PROGRAM'. A child of a rank cannot use a GPU\n");
    std::_Exit(2);
  }
  if (timing == Timing::timed) process->enter(site);
  auto& runtime = process->local<Runtime>();
  Call call{runtime, runtime.threads.own(), site, means_own_stream};
  int result = 0;
  std::string refusal;
  try {
    result = body(call);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  if (!refusal.empty()) host->refuse(refusal);
  if (timing == Timing::timed) process->leave();
  return result;
}

cudaError_t serve(kernel::CallSite site, Body body, Timing timing) {
  return static_cast<cudaError_t>(run_call(site, timing, [&](Call& call) -> int {
    try {
      require(!call.thread.runs_host_functions, cudaErrorNotPermitted);
      return body(call);
    } catch (const Error& error) {
      return call.thread.last_error = error.code;
    }
  }));
}

void warn_of_lacking(const char* name, void* caller) {
  const auto address = reinterpret_cast<kernel::Address>(caller);
  run_call({lacking_row, address}, Timing::timed, [&](Call& call) {
    const mpi::Culprit culprit{call.runtime.rank,
                               {lacking_row, host->job.portable(original_address(address))}};
    host->job.warn_of(fmt::format("{} is not implemented, and has returned an error", name),
                      {&culprit, 1});
  });
}

}  // namespace tutti::cuda
