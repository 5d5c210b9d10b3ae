#include <cstdlib>

#include "api/cuda/modules.hpp"
#include "api/cuda/properties.hpp"
#include "api/cuda/streams.hpp"

using namespace tutti;
using namespace tutti::cuda;

namespace {

void launch_kernel(Call& call, const void* kernel, dim3 grid, dim3 block, void** arguments,
                   cudaStream_t handle) {
  const StreamRef stream = call.stream(handle);
  require(stream->device == call.thread.device, cudaErrorInvalidResourceHandle);
  submit(call, stream, work_of_kernel(call, kernel, grid, block, arguments));
}

// As if the kernel needed few registers.
int blocks_in_processor(const void* kernel, int threads, size_t shared_bytes) {
  constexpr int most_blocks = 106;
  constexpr int shared_memory = 81;
  require_kernel(kernel);
  require(threads > 0);
  const size_t by_memory = attribute_of(0, shared_memory) / std::max<size_t>(shared_bytes, 1);
  return std::min({attribute_of(0, most_blocks), static_cast<int>(by_memory),
                   attribute_of(0, cudaDevAttrMaxThreadsPerMultiProcessor) / threads});
}

}  // namespace

void** __cudaRegisterFatBinary(void* record) {
  return static_cast<void**>(record);
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}

void __cudaUnregisterFatBinary(void** /*module*/) {}

char __cudaInitModule(void** /*module*/) {
  return 1;
}

void __cudaRegisterFunction(void** /*module*/, const void* stub, const char* /*symbol*/,
                            const char* name) {
  register_kernel(stub, name);
}

void __cudaRegisterVar(void** /*module*/, const void* shadow, const char* /*symbol*/,
                       const char* /*name*/, int /*is_external*/, size_t bytes) {
  register_variable(shadow, bytes);
}

void __cudaRegisterManagedVar(void** /*module*/, void** pointer, const char* /*symbol*/,
                              const char* /*name*/, int /*is_external*/, size_t bytes) {
  *pointer = std::calloc(bytes, 1);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.thread.chevrons.push_back({grid, block, shared_bytes, stream});
  });
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  return answer(CUDA_SITE, [&](Call& call) {
    require(!call.thread.chevrons.empty(), cudaErrorMissingConfiguration);
    const cudaLaunchConfig_t config = call.thread.chevrons.back();
    call.thread.chevrons.pop_back();
    *grid = config.gridDim;
    *block = config.blockDim;
    *shared_bytes = config.dynamicSmemBytes;
    *stream = config.stream;
  });
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t /*shared_bytes*/, cudaStream_t stream) {
  return serve(CUDA_SITE,
               [&](Call& call) { launch_kernel(call, kernel, grid, block, arguments, stream); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t /*shared_bytes*/, cudaStream_t stream) {
  return serve(CUDA_SITE,
               [&](Call& call) { launch_kernel(call, kernel, grid, block, arguments, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t /*shared_bytes*/, cudaStream_t stream) {
  return serve(CUDA_SITE,
               [&](Call& call) { launch_kernel(call, kernel, grid, block, arguments, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return serve(CUDA_SITE, [&](Call& call) {
    const cudaLaunchConfig_t& launch = out(config);
    launch_kernel(call, kernel, launch.gridDim, launch.blockDim, arguments, launch.stream);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return answer(CUDA_SITE, [&](Call& /*call*/) {
    require_kernel(kernel);
    out(attributes) = {
        .maxThreadsPerBlock = attribute_of(0, cudaDevAttrMaxThreadsPerBlock),
        .numRegs = 32,
        .ptxVersion = host->gpus.capability,
        .binaryVersion = host->gpus.capability,
        .maxDynamicSharedSizeBytes = attribute_of(0, cudaDevAttrMaxSharedMemoryPerBlock)};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/,
                                 int /*value*/) {
  return answer(CUDA_SITE, [&](Call& /*call*/) { require_kernel(kernel); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return answer(CUDA_SITE, [&](Call& /*call*/) { require_kernel(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, 0);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return answer(CUDA_SITE, [&](Call& /*call*/) {
    out(blocks) = blocks_in_processor(kernel, threads, shared_bytes);
  });
}
