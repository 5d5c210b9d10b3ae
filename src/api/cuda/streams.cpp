#include "api/cuda/streams.hpp"

#include <algorithm>

#include "base/folded.hpp"
#include "exec/gpu_messages.hpp"

namespace tutti::cuda {
namespace {

ItemRef append(const Call& call, std::span<const StreamRef> streams, const Work& work,
               const ItemRef& also_after = nullptr) {
  std::vector<ItemRef> earlier{also_after};
  for (const StreamRef& stream : streams)
    std::ranges::move(items_before(call, *stream), std::back_inserter(earlier));
  ItemRef item = work.to_item();
  for (const ItemRef& each : earlier)
    item->follow(each);
  for (const StreamRef& stream : streams)
    stream->last = item;
  item->release();
  return item;
}

void add_nodes(Graph::Nodes& nodes, const Graph::Nodes& more) {
  for (const std::size_t node : more) {
    if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
  }
}

bool is_captured(const Stream& stream) {
  require(!stream.capture || !stream.capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  return stream.capture != nullptr;
}

void pay_for_launch() {
  port().sleep(host->costs.launch);
}

}  // namespace

// A default stream and its device's blocking streams wait for each other.
std::vector<ItemRef> items_before(const Call& call, const Stream& stream) {
  forbid_in(capture_in_way_of(call, stream), cudaErrorStreamCaptureImplicit);
  std::vector<ItemRef> items{stream.last};
  const std::vector<StreamRef>& others = call.runtime.devices[stream.device].streams;
  if (stream.is_blocking()) items.push_back(others.front()->last);
  if (stream.is_legacy()) {
    for (const StreamRef& other : others) {
      if (other->is_blocking()) items.push_back(other->last);
    }
  }
  std::erase_if(items, [](const ItemRef& item) { return !is_pending(item); });
  return items;
}

ItemRef submit(Call& call, std::span<const StreamRef> streams, Work work) {
  const std::shared_ptr<Capture> capture = streams.front()->capture;
  for (const StreamRef& stream : streams)
    require(stream->capture == capture, cudaErrorStreamCaptureMerge);
  if (!is_captured(*streams.front())) {
    pay_for_launch();
    return append(call, streams, work);
  }
  Graph::Nodes after;
  for (const StreamRef& stream : streams)
    add_nodes(after, stream->nodes);
  const std::size_t node = capture->graph.add(std::move(work), std::move(after));
  for (const StreamRef& stream : streams)
    stream->nodes = {node};
  return nullptr;
}

kernel::Send least_time(const Call& call) {
  return exec::gpu_pause(call.runtime.rank, host->costs.kernel_start);
}

Work host_function(const Call& call, std::function<void()> function) {
  return call.runtime.host_functions.work_of(std::move(function), least_time(call), call.site);
}

void record(Call& call, Event& event, const StreamRef& stream) {
  require(event.device == stream->device, cudaErrorInvalidResourceHandle);
  if (!is_captured(*stream)) {
    if ((event.flags & cudaEventDisableTiming) != 0)
      append(call, {&stream, 1}, {});
    else
      submit(call, stream, timed_work({least_time(call)}, [] {}));
  }
  static_cast<Position&>(event) = *stream;
}

void wait_for_event(Call& call, const StreamRef& stream, const Event& event) {
  if (!event.capture) {
    if (is_captured(*stream)) {
      if (event.last) forbid_in(stream->capture, cudaErrorStreamCaptureIsolation);
    } else if (event.last) {
      append(call, {&stream, 1}, {}, event.last);
    }
    return;
  }
  require(!event.capture->streams.empty());
  if (stream->is_legacy()) forbid_in(event.capture, cudaErrorStreamCaptureImplicit);
  if (!is_captured(*stream)) {
    stream->capture = event.capture;
    stream->capture->streams.push_back(stream);
  }
  if (stream->capture != event.capture) forbid_in(stream->capture, cudaErrorStreamCaptureMerge);
  add_nodes(stream->nodes, event.nodes);
}

void launch_graph(Call& call, RunnableGraph& runnable, const StreamRef& stream) {
  forbid_in(stream->capture);
  pay_for_launch();
  const ItemRef start = append(call, {&stream, 1}, {}, runnable.launches.last);
  stream->last = runnable.launches.last = runnable.graph.queue_behind(start);
}

std::vector<ItemRef> unfinished(Call& call, const Stream& stream) {
  forbid_in(stream.capture);
  forbid_during_captures(call);
  if (stream.is_legacy()) return items_before(call, stream);
  return is_pending(stream.last) ? std::vector{stream.last} : std::vector<ItemRef>();
}

std::vector<ItemRef> unfinished(Call& call, const Event& event) {
  if (event.capture) {
    require(!event.capture->streams.empty());
    forbid_in(event.capture, cudaErrorCapturedEvent);
  }
  forbid_during_captures(call);
  return is_pending(event.last) ? std::vector{event.last} : std::vector<ItemRef>();
}

std::vector<ItemRef> unfinished(const Device& device) {
  std::vector<ItemRef> items;
  for (const StreamRef& stream : device.streams) {
    if (is_pending(stream->last)) items.push_back(stream->last);
  }
  return items;
}

void wait_for(const std::vector<ItemRef>& items) {
  for (const ItemRef& item : items)
    item->wait();
}

bool poll(const std::vector<ItemRef>& items) {
  return items.empty() || (items.front()->poll() && std::ranges::none_of(items, is_pending));
}

void allocate(Call& call, void** pointer, std::size_t bytes, cudaMemoryType type) {
  call.device();
  require(pointer != nullptr);
  forbid_during_captures(call);
  *pointer = call.runtime.memory.allocate(bytes, type, call.thread.device);
}

void deallocate(Call& call, void* pointer, bool is_on_device) {
  call.device();
  if (pointer == nullptr) return;
  forbid_during_captures(call);
  const Block* const block = call.runtime.memory.block_from(pointer);
  require(block != nullptr && !block->is_registered);
  require(block->is_on_device() == is_on_device || is_folded(block->begin));
  wait_for(unfinished(call.device(block->device)));
  call.runtime.memory.remove(pointer);
}

void begin_capture(Call& call, const StreamRef& stream, cudaStreamCaptureMode mode) {
  require(mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed);
  require(!stream->is_legacy(), cudaErrorStreamCaptureUnsupported);
  require(!stream->capture, cudaErrorIllegalState);
  stream->capture = call.runtime.captures.emplace_back(
      std::make_shared<Capture>(Capture{{}, mode, &call.thread, {stream}}));
}

Graph end_capture(Call& call, Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->streams.front().get() != &stream)
    forbid_in(capture, cudaErrorStreamCaptureUnmatched);
  const bool may_end =
      capture->thread == &call.thread || capture->mode == cudaStreamCaptureModeRelaxed;
  const bool is_joined = capture->graph.ends_in(stream.nodes);
  for (const StreamRef& member : std::exchange(capture->streams, {})) {
    member->capture.reset();
    member->nodes.clear();
  }
  std::erase(call.runtime.captures, capture);
  Graph graph = std::move(capture->graph);
  require(may_end, cudaErrorStreamCaptureWrongThread);
  require(!capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  require(is_joined, cudaErrorStreamCaptureUnjoined);
  return graph;
}

void forbid_in(const std::shared_ptr<Capture>& capture, cudaError_t code) {
  if (!capture) return;
  capture->is_spoilt = true;
  throw Error{code};
}

void forbid_during_captures(Call& call) {
  const cudaStreamCaptureMode own = call.thread.capture_mode;
  if (own == cudaStreamCaptureModeRelaxed) return;
  for (const std::shared_ptr<Capture>& capture : call.runtime.captures) {
    const bool concerns_thread =
        capture->thread == &call.thread
            ? capture->mode != cudaStreamCaptureModeRelaxed
            : capture->mode == cudaStreamCaptureModeGlobal && own == cudaStreamCaptureModeGlobal;
    if (concerns_thread) forbid_in(capture);
  }
}

std::shared_ptr<Capture> capture_in_way_of(const Call& call, const Stream& stream) {
  if (!stream.is_legacy() || call.runtime.captures.empty()) return nullptr;
  for (const StreamRef& other : call.runtime.devices[stream.device].streams) {
    if (other->is_blocking() && other->capture) return other->capture;
  }
  return nullptr;
}

}  // namespace tutti::cuda
