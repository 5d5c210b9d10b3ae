#include "api/cuda/streams.hpp"

using namespace tutti;
using namespace tutti::cuda;

namespace {

constexpr int greatest_priority = -5;

void create_stream(Call& call, cudaStream_t* stream, unsigned flags, int priority) {
  require(flags <= cudaStreamNonBlocking && stream != nullptr);
  call.device();
  *stream = call.runtime.streams.add(call.runtime.new_stream(
      call.thread.device, flags, std::clamp(priority, greatest_priority, 0)));
}

void create_event(Call& call, cudaEvent_t* event, unsigned flags) {
  require(flags < 2 * cudaEventInterprocess && event != nullptr);
  call.device();
  *event = call.runtime.events.add(std::make_shared<Event>(Event{{}, flags, call.thread.device}));
}

cudaError_t query(const std::vector<ItemRef>& items) {
  return poll(items) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t tell_elapsed(Call& call, float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const std::shared_ptr<Event> events[] = {call.event(start), call.event(end)};
  std::vector<ItemRef> missing;
  for (const std::shared_ptr<Event>& event : events) {
    std::ranges::move(unfinished(call, *event), std::back_inserter(missing));
    require(event->last && (event->flags & cudaEventDisableTiming) == 0 &&
                event->device == events[0]->device,
            cudaErrorInvalidResourceHandle);
  }
  const ItemRef first = events[0]->last;
  const ItemRef second = events[1]->last;
  if (!poll(missing)) return cudaErrorNotReady;
  out(milliseconds) = static_cast<float>(1e3 * sim::to_seconds(second->end() - first->end()));
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return answer(CUDA_SITE, [&](Call& call) { create_stream(call, stream, 0, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return answer(CUDA_SITE, [&](Call& call) { create_stream(call, stream, flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return answer(CUDA_SITE, [&](Call& call) { create_stream(call, stream, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return answer(CUDA_SITE, [&](Call& call) { out(flags) = call.stream(stream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return answer(CUDA_SITE, [&](Call& call) { out(priority) = call.stream(stream)->priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return answer(CUDA_SITE, [&](Call& call) { out(device) = call.stream(stream)->device; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return answer(CUDA_SITE, [&](Call& call) {
    const StreamRef found = call.stream(stream);
    out(id) = found->number * call.runtime.devices.size() + found->device;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return answer(CUDA_SITE, [&](Call& call) {
    require(call.runtime.streams.remove(stream), cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve(CUDA_SITE,
               [&](Call& call) { return query(unfinished(call, *call.stream(stream))); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) { wait_for(unfinished(call, *call.stream(stream))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return serve(CUDA_SITE, [&](Call& call) {
    require(flags == 0, cudaErrorNotSupported);
    wait_for_event(call, call.stream(stream), *call.event(event));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return serve(CUDA_SITE, [&](Call& call) {
    require(function != nullptr);
    submit(call, call.stream(stream), host_function(call, [=] { function(data); }));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return serve(CUDA_SITE, [&](Call& call) {
    require(function != nullptr && flags == 0);
    forbid_in(call.stream(stream)->capture);
    submit(call, call.stream(stream),
           host_function(call, [=] { function(stream, cudaSuccess, data); }));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return answer(CUDA_SITE, [&](Call& call) { create_event(call, event, 0); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return answer(CUDA_SITE, [&](Call& call) { create_event(call, event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return answer(CUDA_SITE, [&](Call& call) {
    require(call.runtime.events.remove(event), cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return serve(CUDA_SITE,
               [&](Call& call) { record(call, *call.event(event), call.stream(stream)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return serve(CUDA_SITE, [&](Call& call) {
    require(flags == 0, cudaErrorNotSupported);
    record(call, *call.event(event), call.stream(stream));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve(CUDA_SITE, [&](Call& call) { return query(unfinished(call, *call.event(event))); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve(CUDA_SITE, [&](Call& call) { wait_for(unfinished(call, *call.event(event))); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve(CUDA_SITE, [&](Call& call) { return tell_elapsed(call, milliseconds, start, end); });
}

cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve(CUDA_SITE, [&](Call& call) { return tell_elapsed(call, milliseconds, start, end); });
}
