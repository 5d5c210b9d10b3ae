#include "os/memory.hpp"
#include "api/cuda/modules.hpp"
#include "api/cuda/streams.hpp"

using namespace tutti;
using namespace tutti::cuda;

cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.device();
    if (total != nullptr) *total = host->gpus.memory;
    if (unused != nullptr)
      *unused = host->gpus.memory - call.runtime.memory.used_on(call.thread.device);
  });
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return serve(CUDA_SITE,
               [&](Call& call) { allocate(call, pointer, bytes, cudaMemoryTypeDevice); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return serve(CUDA_SITE, [&](Call& call) {
    require(width <= INT32_MAX && height <= INT32_MAX, cudaErrorMemoryAllocation);
    out(pitch) = os::round_up(width, 512);
    allocate(call, pointer, *pitch * height, cudaMemoryTypeDevice);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return serve(CUDA_SITE,
               [&](Call& call) { allocate(call, pointer, bytes, cudaMemoryTypeManaged); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return serve(CUDA_SITE, [&](Call& call) { allocate(call, pointer, bytes, cudaMemoryTypeHost); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return serve(CUDA_SITE, [&](Call& call) { allocate(call, pointer, bytes, cudaMemoryTypeHost); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    const int device = call.stream(stream)->device;
    out(pointer) = call.runtime.memory.allocate(bytes, cudaMemoryTypeDevice, device);
  });
}

cudaError_t cudaFree(void* pointer) {
  return serve(CUDA_SITE, [&](Call& call) { deallocate(call, pointer, true); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return serve(CUDA_SITE, [&](Call& call) { deallocate(call, pointer, false); });
}

// A graph keeps its memory, since it may be launched again.
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    Memory& memory = call.runtime.memory;
    if (pointer == nullptr || call.stream(stream)->capture) return;
    require(memory.block_from(pointer) != nullptr);
    submit(call, call.stream(stream),
           timed_work({least_time(call)}, [&memory, pointer] { memory.remove(pointer); }));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.device();
    require(pointer != nullptr && bytes > 0);
    call.runtime.memory.add_registered(pointer, bytes, call.thread.device);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return serve(CUDA_SITE, [&](Call& call) {
    const Block* const block = call.runtime.memory.block_from(pointer);
    require(block != nullptr && block->is_registered, cudaErrorHostMemoryNotRegistered);
    wait_for(unfinished(call.device(block->device)));
    call.runtime.memory.remove(pointer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return answer(CUDA_SITE, [&](Call& call) {
    require(call.block_at(on_host).type != cudaMemoryTypeUnregistered);
    out(on_device) = on_host;
  });
}

// CUDA 12's structure ends after these members.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return answer(CUDA_SITE, [&](Call& call) {
    constexpr int no_device = -2;
    const Block block = call.block_at(pointer);
    const bool is_known = block.type != cudaMemoryTypeUnregistered;
    out(attributes).type = block.type;
    attributes->device = is_known ? block.device : no_device;
    attributes->devicePointer = is_known ? const_cast<void*>(pointer) : nullptr;
    attributes->hostPointer =
        block.type == cudaMemoryTypeDevice ? nullptr : const_cast<void*>(pointer);
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return answer(CUDA_SITE, [&](Call& call) {
    out(pointer) = os::at_address(variable_of(call, symbol).begin);
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return answer(CUDA_SITE, [&](Call& call) { out(bytes) = variable_of(call, symbol).bytes; });
}

// Managed memory does not migrate here, so hints about it change nothing.

cudaError_t cudaMemAdvise(const void* /*pointer*/) {
  return answer(CUDA_SITE, [](Call& call) { call.device(); });
}

cudaError_t cudaMemAdvise_v2(const void* pointer) {
  return cudaMemAdvise(pointer);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer) {
  return cudaMemAdvise(pointer);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer) {
  return cudaMemAdvise(pointer);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, const void* pointer) {
  return cudaMemAdvise(pointer);
}
