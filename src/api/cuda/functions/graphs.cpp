#include <utility>

#include "api/cuda/copies.hpp"
#include "api/cuda/modules.hpp"
#include "api/cuda/streams.hpp"

using namespace tutti;
using namespace tutti::cuda;

namespace {

std::shared_ptr<Graph> graph_of(const Call& call, cudaGraph_t handle) {
  std::shared_ptr<Graph> graph = call.runtime.graphs.find(handle);
  require(graph != nullptr);
  return graph;
}

std::shared_ptr<RunnableGraph> runnable_of(const Call& call, cudaGraphExec_t handle) {
  std::shared_ptr<RunnableGraph> runnable = call.runtime.runnable_graphs.find(handle);
  require(runnable != nullptr);
  return runnable;
}

cudaGraph_t keep_graph(const Call& call, Graph graph) {
  return call.runtime.graphs.add(std::make_shared<Graph>(std::move(graph)));
}

cudaGraphNode_t handle_of_node(std::size_t number) {
  return reinterpret_cast<cudaGraphNode_t>(number + 1);
}

void add_node(const Call& call, cudaGraphNode_t* node, cudaGraph_t handle,
              const cudaGraphNode_t* after, size_t count, Work work) {
  const std::shared_ptr<Graph> graph = graph_of(call, handle);
  require(node != nullptr && (after != nullptr || count == 0));
  Graph::Nodes earlier;
  for (const cudaGraphNode_t each : std::span(after, count))
    require(earlier.emplace_back(reinterpret_cast<std::size_t>(each) - 1) < graph->size());
  *node = handle_of_node(graph->add(std::move(work), std::move(earlier)));
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return answer(CUDA_SITE, [&](Call& call) { begin_capture(call, call.stream(stream), mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return answer(CUDA_SITE, [&](Call& call) {
    out(graph) = nullptr;
    *graph = keep_graph(call, end_capture(call, *call.stream(stream)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return answer(CUDA_SITE, [&](Call& call) {
    const StreamRef found = call.stream(stream);
    require(!capture_in_way_of(call, *found), cudaErrorStreamCaptureImplicit);
    out(status) = !found->capture             ? cudaStreamCaptureStatusNone
                  : found->capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                              : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return answer(CUDA_SITE, [&](Call& call) { std::swap(out(mode), call.thread.capture_mode); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return answer(CUDA_SITE, [&](Call& call) { out(graph) = keep_graph(call, {}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return answer(CUDA_SITE,
                [&](Call& call) { out(clone) = keep_graph(call, *graph_of(call, graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return answer(CUDA_SITE, [&](Call& call) { require(call.runtime.graphs.remove(graph)); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return answer(CUDA_SITE, [&](Call& call) {
    const size_t size = graph_of(call, graph)->size();
    const size_t room = nodes == nullptr ? 0 : out(count);
    for (size_t node = 0; node < room; ++node)
      nodes[node] = node < size ? handle_of_node(node) : nullptr;
    out(count) = nodes == nullptr ? size : std::min(size, room);
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return answer(CUDA_SITE, [&](Call& call) { add_node(call, node, graph, after, count, {}); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* launch) {
  return serve(CUDA_SITE, [&](Call& call) {
    const cudaKernelNodeParams& given = out(launch);
    add_node(call, node, graph, after, count,
             work_of_kernel(call, given.func, given.gridDim, given.blockDim, given.kernelParams));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* function) {
  return answer(CUDA_SITE, [&](Call& call) {
    const cudaHostNodeParams given = out(function);
    require(given.fn != nullptr);
    add_node(call, node, graph, after, count,
             host_function(call, [given] { given.fn(given.userData); }));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return answer(CUDA_SITE, [&](Call& call) {
    add_node(call, node, graph, after, count,
             work_of_copy(call, plain_copy(to, from, bytes, kind)));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return answer(CUDA_SITE, [&](Call& call) {
    out(runnable) = call.runtime.runnable_graphs.add(
        std::make_shared<RunnableGraph>(RunnableGraph{*graph_of(call, graph)}));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(runnable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t runnable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return answer(CUDA_SITE, [&](Call& call) {
    Graph& old = runnable_of(call, runnable)->graph;
    const Graph& fresh = *graph_of(call, graph);
    const bool fits = old.has_shape_of(fresh);
    out(outcome) = {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    require(fits, cudaErrorGraphExecUpdateFailure);
    old = fresh;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  return answer(CUDA_SITE,
                [&](Call& call) { require(call.runtime.runnable_graphs.remove(runnable)); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t runnable, cudaStream_t /*stream*/) {
  return answer(CUDA_SITE, [&](Call& call) { runnable_of(call, runnable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return serve(CUDA_SITE, [&](Call& call) {
    launch_graph(call, *runnable_of(call, runnable), call.stream(stream));
  });
}
