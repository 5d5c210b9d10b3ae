#include "api/cuda/copies.hpp"

#include <cstring>

#include "api/cuda/streams.hpp"
#include "base/folded.hpp"
#include "exec/gpu_messages.hpp"

namespace tutti::cuda {
namespace {

// The driver takes so much pageable memory into a buffer of its own, and returns at once.
constexpr std::size_t most_staged = 1 << 20;

bool are_folded(Rows rows) {
  return is_folded(reinterpret_cast<std::uintptr_t>(rows.start));
}

// The block that holds them, if CUDA knows it.
Block block_of(const Call& call, Rows rows, std::size_t width, std::size_t height) {
  require(rows.start != nullptr);
  require(width <= rows.pitch, cudaErrorInvalidPitchValue);
  require(height - 1 <= (SIZE_MAX - width) / rows.pitch);
  const Block block = call.block_at(rows.start);
  const std::size_t extent = (height - 1) * rows.pitch + width;
  require(block.bytes == 0 || block.is_registered || are_folded(rows) ||
          block.holds(rows.start, extent));
  return block;
}

struct CopyEnds {
  Block to;
  Block from;
};

CopyEnds ends_of(const Call& call, const Copy& copy) {
  require(copy.kind >= cudaMemcpyHostToHost && copy.kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  const auto end = [&](Rows rows, cudaMemcpyKind kind_with_device) {
    Block block = block_of(call, rows, copy.width, copy.height);
    if (copy.kind == cudaMemcpyDefault) return block;
    const bool said_on_device =
        copy.kind == kind_with_device || copy.kind == cudaMemcpyDeviceToDevice;
    // The address of a folded block does not tell where it is.
    if (are_folded(rows) && said_on_device != block.is_on_device()) {
      return Block{.type = said_on_device ? cudaMemoryTypeDevice : cudaMemoryTypeHost,
                   .device = call.thread.device};
    }
    require(!said_on_device || block.type != cudaMemoryTypeUnregistered);
    return block;
  };
  return {end(copy.to, cudaMemcpyHostToDevice), end(copy.from, cudaMemcpyDeviceToHost)};
}

std::int8_t gpu_of(const Call& call, const Block& block) {
  return block.is_on_device() ? call.device(block.device).gpu : kernel::host_memory;
}

void move_rows(const Copy& copy) {
  if (are_folded(copy.to) || are_folded(copy.from)) return;
  std::byte* const to = locate(copy.to.start);
  const std::byte* const from = locate(copy.from.start);
  for (std::size_t row = 0; row < copy.height; ++row)
    std::memmove(to + row * copy.to.pitch, from + row * copy.from.pitch, copy.width);
}

std::vector<kernel::Send> costs_of(const Call& call, const Copy& copy, const CopyEnds& ends) {
  const kernel::GpuEnds gpus{gpu_of(call, ends.from), gpu_of(call, ends.to)};
  if (!gpus.any()) return {least_time(call)};
  return {least_time(call), exec::gpu_copy(call.runtime.rank, gpus, copy.width * copy.height)};
}

// It reads its source now.
Work staged_copy(const Call& call, const Copy& copy, const CopyEnds& ends) {
  auto buffer = std::make_shared<std::vector<std::byte>>(copy.width * copy.height);
  const Rows staged{buffer->data(), copy.width};
  move_rows({staged, copy.from, copy.width, copy.height});
  const Copy rest{copy.to, staged, copy.width, copy.height};
  return timed_work(costs_of(call, copy, ends), [buffer, rest] { move_rows(rest); });
}

}  // namespace

Work work_of_copy(const Call& call, const Copy& copy) {
  if (copy.width == 0 || copy.height == 0) return {};
  return timed_work(costs_of(call, copy, ends_of(call, copy)), [copy] { move_rows(copy); });
}

// A GPU cannot reach pageable memory, so the host also copies it, while the GPU does its part.
void submit_copy(Call& call, const Copy& copy, cudaStream_t handle, Form form) {
  const StreamRef stream = call.stream(handle);
  if (copy.width == 0 || copy.height == 0) return;
  const CopyEnds ends = ends_of(call, copy);
  if (form == Form::plain) forbid_in(stream->capture);

  const std::size_t bytes = copy.width * copy.height;
  const kernel::Handling on_host{.copied = bytes, .footprint = 2 * bytes};
  const bool from_pageable = ends.from.type == cudaMemoryTypeUnregistered;
  if (form == Form::async && !stream->capture && from_pageable && ends.to.is_on_device() &&
      bytes <= most_staged) {
    port().charge(on_host);
    submit(call, stream, staged_copy(call, copy, ends));
    return;
  }
  const int on_devices = ends.to.is_on_device() + ends.from.is_on_device();
  const bool has_managed =
      ends.to.type == cudaMemoryTypeManaged || ends.from.type == cudaMemoryTypeManaged;
  const bool has_pageable = from_pageable || ends.to.type == cudaMemoryTypeUnregistered;
  const bool needs_host = has_pageable || on_devices == 0;
  if (needs_host && !stream->capture) wait_for(items_before(call, *stream));
  const ItemRef item = submit(call, stream, work_of_copy(call, copy));
  if (item && needs_host) port().charge(on_host);
  if (item && (needs_host || (form == Form::plain && (on_devices < 2 || has_managed))))
    item->wait();
}

void submit_fill(Call& call, Rows to, int value, std::size_t width, std::size_t height,
                 cudaStream_t handle, Form form) {
  const StreamRef stream = call.stream(handle);
  if (width == 0 || height == 0) return;
  const Block block = block_of(call, to, width, height);
  require(block.type != cudaMemoryTypeUnregistered);
  if (form == Form::plain) forbid_in(stream->capture);

  // Within a GPU, a copy of half the size moves as many bytes.
  const kernel::GpuEnds ends{call.device(stream->device).gpu, gpu_of(call, block)};
  const std::size_t bytes = width * height / (ends.from == ends.to ? 2 : 1);
  const auto fill = [=] {
    for (std::size_t row = 0; row < height && !are_folded(to); ++row)
      std::memset(locate(to.start) + row * to.pitch, value, width);
  };
  const ItemRef item =
      submit(call, stream,
             timed_work({least_time(call), exec::gpu_copy(call.runtime.rank, ends, bytes)}, fill));
  if (form == Form::plain && block.type != cudaMemoryTypeDevice) item->wait();
}

}  // namespace tutti::cuda
