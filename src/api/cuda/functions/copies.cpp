#include "api/cuda/copies.hpp"

#include "api/cuda/modules.hpp"
#include "api/cuda/streams.hpp"
#include "os/memory.hpp"

using namespace tutti;
using namespace tutti::cuda;

namespace {

void* within_variable(Call& call, const void* symbol, size_t offset, size_t bytes) {
  const Block variable = variable_of(call, symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return os::at_address(variable.begin + offset);
}

Copy between_peers(const Call& call, void* to, int to_device, const void* from, int from_device,
                   size_t bytes) {
  call.device(to_device);
  call.device(from_device);
  return plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_copy(call, plain_copy(to, from, bytes, kind), nullptr, Form::plain);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_copy(call, plain_copy(to, from, bytes, kind), stream, Form::async);
  });
}

// It is in order with all work of both devices, and of the current one.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return serve(CUDA_SITE, [&](Call& call) {
    Work work = work_of_copy(call, between_peers(call, to, to_device, from, from_device, bytes));
    std::vector<StreamRef> streams;
    for (const int device : {to_device, from_device, call.thread.device})
      streams.push_back(call.device(device).streams.front());
    submit(call, streams, std::move(work));
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_copy(call, between_peers(call, to, to_device, from, from_device, bytes), stream,
                Form::async);
  });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_copy(call, {{to, to_pitch}, {from, from_pitch}, width, height, kind}, nullptr,
                Form::plain);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_copy(call, {{to, to_pitch}, {from, from_pitch}, width, height, kind}, stream,
                Form::async);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return serve(CUDA_SITE, [&](Call& call) {
    const void* const to = within_variable(call, symbol, offset, bytes);
    submit_copy(call, plain_copy(to, from, bytes, kind), nullptr, Form::plain);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    const void* const to = within_variable(call, symbol, offset, bytes);
    submit_copy(call, plain_copy(to, from, bytes, kind), stream, Form::async);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return serve(CUDA_SITE, [&](Call& call) {
    const void* const from = within_variable(call, symbol, offset, bytes);
    submit_copy(call, plain_copy(to, from, bytes, kind), nullptr, Form::plain);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    const void* const from = within_variable(call, symbol, offset, bytes);
    submit_copy(call, plain_copy(to, from, bytes, kind), stream, Form::async);
  });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_fill(call, {to, bytes}, value, bytes, 1, nullptr, Form::plain);
  });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_fill(call, {to, bytes}, value, bytes, 1, stream, Form::async);
  });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_fill(call, {to, pitch}, value, width, height, nullptr, Form::plain);
  });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    submit_fill(call, {to, pitch}, value, width, height, stream, Form::async);
  });
}
