#pragma once

// All that CUDA knows of one rank.

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "api/cuda/graph.hpp"
#include "api/cuda/handles.hpp"
#include "api/cuda/host_functions.hpp"
#include "api/cuda/memory.hpp"

namespace tutti::cuda {

struct Stream;
struct Thread;

// A graph in the making.
struct Capture {
  Graph graph;
  cudaStreamCaptureMode mode{};
  const Thread* thread = nullptr;
  std::vector<std::shared_ptr<Stream>> streams;  // it began in the first; none once it has ended
  bool is_spoilt = false;
};

// Where work goes on from: after an item, or else after some nodes of a capture.
struct Position : Queue {
  std::shared_ptr<Capture> capture;
  Graph::Nodes nodes;
};

struct Stream : Position {
  int device = 0;
  int number = 0;  // in the order of their making, from 1; each default stream has 0
  unsigned flags = 0;
  int priority = 0;

  bool is_legacy() const { return number == 0; }
  bool is_blocking() const { return !is_legacy() && (flags & cudaStreamNonBlocking) == 0; }
};

using StreamRef = std::shared_ptr<Stream>;

struct Event : Position {
  unsigned flags = 0;
  int device = 0;
};

struct RunnableGraph {
  Graph graph;
  Queue launches;
};

struct Device {
  std::int8_t gpu = 0;             // its number in the node
  std::vector<StreamRef> streams;  // the default one first; destroyed ones stay until they are idle
  std::set<int> peers;
  std::map<cudaLimit, std::size_t> limits;
  std::map<const void*, void*> variables;  // by their shadows in the program
  unsigned flags = 0;
};

struct Thread {
  int device = 0;
  bool runs_host_functions = false;  // which may not call CUDA
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::map<int, StreamRef> own_streams;      // by device
  std::vector<cudaLaunchConfig_t> chevrons;  // of the launches whose arguments are being evaluated
};

struct Runtime {
  // For the running rank. It sees its node's GPUs, or those that CUDA_VISIBLE_DEVICES lists.
  Runtime();

  StreamRef new_stream(int device, unsigned flags, int priority);

  kernel::Rank rank;
  std::vector<Device> devices;
  Memory memory;
  HostFunctions host_functions;
  PerThread<Thread> threads;
  Handles<cudaStream_t, Stream> streams;
  Handles<cudaEvent_t, Event> events;
  Handles<cudaGraph_t, Graph> graphs;
  Handles<cudaGraphExec_t, RunnableGraph> runnable_graphs;
  std::vector<std::shared_ptr<Capture>> captures;  // that have not ended
  int streams_made = 0;
};

}  // namespace tutti::cuda
