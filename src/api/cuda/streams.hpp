#pragma once

// The order of work in streams, and its capture into graphs. All of these may throw Error.

#include <span>

#include "api/cuda/call.hpp"

namespace tutti::cuda {

// What new work in the stream would have to wait for.
std::vector<ItemRef> items_before(const Call& call, const Stream& stream);

// The work starts when all these streams have reached it, and holds them until it ends. That costs
// the host a launch. Gives null if it has been captured instead.
ItemRef submit(Call& call, std::span<const StreamRef> streams, Work work);
inline ItemRef submit(Call& call, const StreamRef& stream, Work work) {
  return submit(call, {&stream, 1}, std::move(work));
}

// The least that any item takes.
kernel::Send least_time(const Call& call);

Work host_function(const Call& call, std::function<void()> function);

void record(Call& call, Event& event, const StreamRef& stream);
void wait_for_event(Call& call, const StreamRef& stream, const Event& event);
void launch_graph(Call& call, RunnableGraph& runnable, const StreamRef& stream);

// What the host would have to wait for.
std::vector<ItemRef> unfinished(Call& call, const Stream& stream);
std::vector<ItemRef> unfinished(Call& call, const Event& event);
std::vector<ItemRef> unfinished(const Device& device);

void wait_for(const std::vector<ItemRef>& items);
bool poll(const std::vector<ItemRef>& items);

// Giving memory back waits for the whole device.
void allocate(Call& call, void** pointer, std::size_t bytes, cudaMemoryType type);
void deallocate(Call& call, void* pointer, bool is_on_device);

void begin_capture(Call& call, const StreamRef& stream, cudaStreamCaptureMode mode);
Graph end_capture(Call& call, Stream& stream);

// Fails the call, and spoils the capture if there is one.
void forbid_in(const std::shared_ptr<Capture>& capture,
               cudaError_t code = cudaErrorStreamCaptureUnsupported);

// For a call that no graph can hold, and that a capture which is not relaxed therefore forbids.
void forbid_during_captures(Call& call);

// The capture of a blocking stream that this one would wait for, or null.
std::shared_ptr<Capture> capture_in_way_of(const Call& call, const Stream& stream);

}  // namespace tutti::cuda
