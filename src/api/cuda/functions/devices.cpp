#include <cstdio>

#include "api/cuda/properties.hpp"
#include "api/cuda/streams.hpp"

using namespace tutti;
using namespace tutti::cuda;

namespace {

cudaError_t tell_version(int* place, int version) {
  if (place == nullptr) return cudaErrorInvalidValue;
  *place = version;
  return cudaSuccess;
}

void describe_device(const Call& call, void* properties, int cuda_version, int device) {
  write_properties(properties, cuda_version, host->job.host_index(call.runtime.rank),
                   call.device(device).gpu);
}

void synchronize_device(Call& call) {
  for (const StreamRef& stream : call.device().streams)
    forbid_in(stream->capture);
  forbid_during_captures(call);
  wait_for(unfinished(call.device()));
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return tell_version(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion_12(int* version) {
  return tell_version(version, 12090);
}

cudaError_t cudaDriverGetVersion(int* version) {
  return tell_version(version, CUDART_VERSION);
}

cudaError_t cudaProfilerStart() {
  return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return answer(CUDA_SITE, [&](Call& call) {
    out(count) = static_cast<int>(call.runtime.devices.size());
    require(*count > 0, cudaErrorNoDevice);
  });
}

cudaError_t cudaGetDevice(int* device) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.device();
    out(device) = call.thread.device;
  });
}

cudaError_t cudaSetDevice(int device) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.device(device);
    call.thread.device = device;
  });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return answer(CUDA_SITE, [&](Call& call) { call.device(device); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(CUDA_SITE,
                [&](Call& call) { out(flags) = call.device().flags | cudaDeviceMapHost; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return answer(CUDA_SITE, [&](Call& call) { call.device().flags = flags; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return serve(CUDA_SITE, [&](Call& call) { describe_device(call, properties, 13, device); });
}

cudaError_t cudaGetDeviceProperties_v2(void* properties, int device) {
  return serve(CUDA_SITE, [&](Call& call) { describe_device(call, properties, 12, device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(CUDA_SITE,
                [&](Call& call) { out(value) = attribute_of(call.device(device).gpu, attribute); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  return answer(CUDA_SITE, [&](Call& call) {
    const int bus = attribute_of(call.device(device).gpu, cudaDevAttrPciBusId);
    require(room > 0 && std::snprintf(&out(text), room, "0000:%02X:00.0", bus) < room);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return answer(CUDA_SITE, [&](Call& call) {
    int bus = 0;
    require(std::sscanf(&out(text), "%*x:%x:", reinterpret_cast<unsigned*>(&bus)) == 1);
    out(device) = 0;
    while (attribute_of(call.device(*device).gpu, cudaDevAttrPciBusId) != bus)
      ++*device;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return answer(CUDA_SITE, [&](Call& call) {
    const std::size_t usual = limit == cudaLimitStackSize ? 1 << 10 : 8 << 20;
    out(value) = call.device().limits.try_emplace(limit, usual).first->second;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return answer(CUDA_SITE, [&](Call& call) { call.device().limits[limit] = value; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
  return answer(CUDA_SITE, [](Call& call) { call.device(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(CUDA_SITE,
                [&](Call& call) { out(can) = &call.device(device) != &call.device(peer); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return answer(CUDA_SITE, [&](Call& call) {
    require(flags == 0);
    require(&call.device() != &call.device(peer), cudaErrorPeerAccessUnsupported);
    require(call.device().peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return answer(CUDA_SITE, [&](Call& call) {
    call.device(peer);
    require(call.device().peers.erase(peer) > 0, cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return serve(CUDA_SITE, [](Call& call) { synchronize_device(call); });
}

cudaError_t cudaDeviceReset() {
  return serve(CUDA_SITE, [](Call& call) {
    synchronize_device(call);
    call.runtime.memory.clear(call.thread.device);
    Device& device = call.device();
    device = {.gpu = device.gpu, .streams = std::move(device.streams)};
  });
}
