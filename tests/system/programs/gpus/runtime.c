/* Prints how the CUDA runtime behaves. runtime.txt is what CUDA 13.0 prints on a real H200, built
 * with `nvcc -x cu --cudart shared`. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kernels.h"

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define VALUE(value) printf("%s = %ld\n", #value, (long)(value))
#define SCENE(name) (cudaDeviceSynchronize(), cudaGetLastError(), printf("\n# %s\n", name))

/* In units of the busy kernel. */
#define WAITS(call)                                             \
  do {                                                          \
    const double start = milliseconds();                        \
    const cudaError_t error = call;                             \
    printf("%s: %s after %d\n", #call, cudaGetErrorName(error), \
           (int)((milliseconds() - start) / 20 + 0.5));         \
  } while (0)

enum { large = 4 << 20 };
static cudaStream_t a, b, apart;
static cudaEvent_t first, second;
static char *device, *pinned, *pageable;
static char order[16];

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void append(void* letter) {
  strcat(order, (const char*)letter);
}
static void note(cudaStream_t stream, const char* letter) {
  cudaLaunchHostFunc(stream, append, (void*)letter);
}
static void show_order(void) {
  cudaDeviceSynchronize();
  printf("order: %s\n", order);
  order[0] = 0;
}

static void streams(void) {
  SCENE("a stream keeps its order, and two run side by side");
  keep_busy(a), keep_busy(a), keep_busy(b);
  SHOW(cudaStreamQuery(a));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaStreamQuery(apart));
  WAITS(cudaStreamSynchronize(b));
  WAITS(cudaStreamSynchronize(a));
  SHOW(cudaStreamQuery(a));

  SCENE("the default stream waits for blocking streams");
  keep_busy(a);
  SHOW(cudaStreamQuery(0));
  SHOW(cudaStreamQuery(b));
  WAITS(cudaStreamSynchronize(0));
  keep_busy(a), keep_busy(0), keep_busy(b);
  WAITS(cudaStreamSynchronize(b));

  SCENE("blocking streams wait for the default stream");
  keep_busy(0);
  SHOW(cudaStreamQuery(a));
  SHOW(cudaStreamQuery(apart));
  WAITS(cudaStreamSynchronize(a));
  cudaDeviceSynchronize();
  keep_busy(0), keep_busy(cudaStreamPerThread);
  WAITS(cudaStreamSynchronize(cudaStreamPerThread));

  SCENE("a non-blocking stream does neither");
  keep_busy(apart);
  WAITS(cudaStreamSynchronize(cudaStreamLegacy));
  keep_busy(0);
  WAITS(cudaDeviceSynchronize());

  SCENE("a destroyed stream finishes its work");
  cudaStream_t brief;
  cudaStreamCreate(&brief);
  keep_busy(brief);
  WAITS(cudaStreamDestroy(brief));
  WAITS(cudaDeviceSynchronize());

  SCENE("functions of the host");
  keep_busy(a), note(a, "a"), note(b, "b"), note(0, "0"), note(b, "B");
  show_order();
}

static void events(void) {
  float elapsed = 0;
  cudaEvent_t unused, untimed;
  cudaEventCreate(&unused);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

  SCENE("events");
  SHOW(cudaEventQuery(unused));
  SHOW(cudaEventSynchronize(unused));
  SHOW(cudaStreamWaitEvent(a, unused, 0));
  cudaEventRecord(first, a), keep_busy(a), cudaEventRecord(second, a), keep_busy(a);
  SHOW(cudaEventQuery(second));
  SHOW(cudaEventElapsedTime(&elapsed, first, second));
  SHOW(cudaGetLastError());
  WAITS(cudaEventSynchronize(second));
  SHOW(cudaEventElapsedTime(&elapsed, first, second));
  VALUE(elapsed / 20 + 0.5);
  SHOW(cudaEventElapsedTime(&elapsed, second, first));
  VALUE(elapsed / 20 - 0.5);
  SHOW(cudaEventElapsedTime(&elapsed, first, unused));
  cudaEventRecord(untimed, b), cudaEventSynchronize(untimed);
  SHOW(cudaEventElapsedTime(&elapsed, first, untimed));

  SCENE("a wait is for the latest record before it");
  keep_busy(a), cudaEventRecord(first, a), cudaStreamWaitEvent(b, first, 0);
  keep_busy(a), cudaEventRecord(first, a);
  SHOW(cudaStreamQuery(b));
  WAITS(cudaStreamSynchronize(b));
  WAITS(cudaEventDestroy(unused));
  WAITS(cudaEventSynchronize(first));

  SCENE("an event in the default stream joins the blocking ones");
  keep_busy(a), cudaEventRecord(first, 0), keep_busy(b);
  WAITS(cudaEventSynchronize(first));
  WAITS(cudaStreamSynchronize(b));
}

#define BEHIND_KERNEL(stream, call)           \
  cudaDeviceSynchronize(), keep_busy(stream); \
  WAITS(call)

static void copies(void) {
  SCENE("which calls wait for the stream");
  BEHIND_KERNEL(0, cudaMemcpy(device, pinned, 8, cudaMemcpyHostToDevice));
  BEHIND_KERNEL(0, cudaMemcpy(device, pageable, 8, cudaMemcpyHostToDevice));
  BEHIND_KERNEL(0, cudaMemcpy(device, pageable, large, cudaMemcpyHostToDevice));
  BEHIND_KERNEL(0, cudaMemcpy(pinned, device, 8, cudaMemcpyDeviceToHost));
  BEHIND_KERNEL(0, cudaMemcpy(device + 8, device, 8, cudaMemcpyDeviceToDevice));
  BEHIND_KERNEL(0, cudaMemcpy(pageable, pinned, 8, cudaMemcpyHostToHost));
  BEHIND_KERNEL(0, cudaMemcpy(pinned, device, 0, cudaMemcpyDeviceToHost));
  BEHIND_KERNEL(0, cudaMemset(device, 0, 8));
  BEHIND_KERNEL(0, cudaMemset(pinned, 0, 8));
  BEHIND_KERNEL(apart, cudaMemcpy(pinned, device, 8, cudaMemcpyDefault));
  BEHIND_KERNEL(a, cudaMemcpyAsync(device, pinned, large, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(pinned, device, large, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(device, pageable, 8, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(device, pageable, 1 << 20, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(device, pageable, large, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(pageable, device, 8, cudaMemcpyDefault, a));
  BEHIND_KERNEL(a, cudaMemcpyAsync(pinned + 8, pinned, 8, cudaMemcpyDefault, a));
  void* block;
  BEHIND_KERNEL(apart, cudaMalloc(&block, 8));
  BEHIND_KERNEL(apart, cudaFree(block));
  BEHIND_KERNEL(apart, cudaFree(0));
  cudaMallocHost(&block, 8);
  BEHIND_KERNEL(apart, cudaFreeHost(block));

  SCENE("when a copy reads and writes");
  pinned[0] = pageable[0] = 1, pinned[8] = pinned[9] = 0;
  keep_busy(a);
  cudaMemcpyAsync(device, pinned, 1, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(device + 1, pageable, 1, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(pinned + 8, device, 2, cudaMemcpyDeviceToHost, a);
  pinned[0] = pageable[0] = 2;
  VALUE(pinned[8]);
  cudaStreamSynchronize(a);
  VALUE(pinned[8]);
  VALUE(pinned[9]);

  SCENE("rows");
  char text[] = "abcdefghijkl";
  cudaMemset(device, '.', 16);
  SHOW(cudaMemcpy2D(device, 5, text, 4, 2, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device + 3, 5, '-', 1, 2));
  SHOW(cudaMemcpy2D(device, 1, text, 4, 2, 3, cudaMemcpyHostToDevice));
  cudaMemcpy(text, device, 12, cudaMemcpyDeviceToHost);
  puts(text);
}

static int kind_of(const void* pointer) {
  struct cudaPointerAttributes attributes;
  return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess ? (int)attributes.type : -1;
}

static void errors(void) {
  void* block = device;
  int number = 0;
  SCENE("errors");
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&block, (size_t)1 << 40));
  SHOW(cudaMalloc(&block, 0));
  VALUE(block == 0);
  SHOW(cudaMalloc((void**)0, 8));
  SHOW(cudaFree(pageable));
  SHOW(cudaFree(device + 256));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaMemcpy(device + 1, pageable, large, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pageable, 0, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pageable, pageable + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pinned, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pageable, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pageable, 8, (enum cudaMemcpyKind)7));
  SHOW(cudaMemset(pageable, 0, 8));
  SHOW(cudaMemset(device + 1, 0, large));
  SHOW(launch((const void*)&busy, 1025, 0, a));
  SHOW(launch((const void*)&busy, 0, 0, a));
  SHOW(launch(order, 1, 0, a));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventRecord(0, a));
  SHOW(cudaStreamCreateWithFlags(&b, 64));
  SHOW(cudaEventCreateWithFlags(&first, 64));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
  VALUE(number);
  SHOW(cudaDeviceGetAttribute(&number, (enum cudaDeviceAttr)9999, 0));
  SHOW(cudaHostUnregister(pageable));
  SHOW(cudaHostGetDevicePointer(&block, pageable, 0));

  SCENE("kinds of memory");
  cudaMallocManaged(&block, 8, cudaMemAttachGlobal);
  VALUE(kind_of(pageable));
  VALUE(kind_of(pinned + 1));
  VALUE(kind_of(device + 1));
  VALUE(kind_of(block));
  VALUE((size_t)device % 256);
  SHOW(cudaHostRegister(pageable, large, 0));
  SHOW(cudaHostRegister(pageable, large, 0));
  VALUE(kind_of(pageable));
  SHOW(cudaHostUnregister(pageable));
  SHOW(cudaFree(block));
}

static cudaGraph_t graph;

static int status_of(cudaStream_t stream) {
  enum cudaStreamCaptureStatus status;
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess ? (int)status : -1;
}

#define IN_CAPTURE(mode, call)                               \
  cudaStreamBeginCapture(a, cudaStreamCaptureMode##mode);    \
  cudaEventRecord(first, a), printf(#mode ", "), SHOW(call); \
  printf("  status %d, ", status_of(a)), SHOW(cudaStreamEndCapture(a, &graph))

static void graphs(void) {
  cudaGraphExec_t runnable;
  size_t nodes = 0;
  SCENE("a captured graph runs only when it is launched");
  SHOW(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  keep_busy(a), cudaEventRecord(first, a), cudaStreamWaitEvent(b, first, 0);
  VALUE(status_of(b));
  VALUE(status_of(apart));
  VALUE(status_of(0));
  keep_busy(a), keep_busy(b), cudaEventRecord(second, b), cudaStreamWaitEvent(a, second, 0);
  cudaMemcpyAsync(device, pinned, 1, cudaMemcpyDefault, a);
  cudaMemcpyAsync(pinned + 1, device, 1, cudaMemcpyDefault, a);
  note(a, "g");
  SHOW(cudaStreamEndCapture(b, &graph));
  SHOW(cudaStreamEndCapture(a, &graph));
  cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
  keep_busy(a), cudaEventRecord(first, a), cudaStreamWaitEvent(b, first, 0);
  keep_busy(a), keep_busy(b), cudaEventRecord(second, b), cudaStreamWaitEvent(a, second, 0);
  cudaMemcpyAsync(device, pinned, 1, cudaMemcpyDefault, a);
  cudaMemcpyAsync(pinned + 1, device, 1, cudaMemcpyDefault, a);
  note(a, "g");
  SHOW(cudaStreamEndCapture(a, &graph));
  VALUE(status_of(b));
  cudaGraphGetNodes(graph, 0, &nodes);
  VALUE(nodes);
  WAITS(cudaDeviceSynchronize());
  SHOW(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  SHOW(cudaGraphDestroy(graph));
  pinned[0] = 7;
  WAITS(cudaGraphLaunch(runnable, apart));
  WAITS(cudaStreamSynchronize(apart));
  VALUE(pinned[1]);

  SCENE("launches of one graph take turns");
  cudaGraphLaunch(runnable, a), cudaGraphLaunch(runnable, b);
  WAITS(cudaDeviceSynchronize());
  show_order();

  SCENE("a graph of nodes");
  cudaGraphNode_t made[4];
  cudaGraphExec_t built;
  struct cudaKernelNodeParams kernel = {(void*)&busy, {1, 1, 1}, {1, 1, 1}};
  struct cudaHostNodeParams late = {append, (void*)"l"}, early = {append, (void*)"e"};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&made[0], graph, 0, 0, &kernel);
  cudaGraphAddKernelNode(&made[1], graph, 0, 0, &kernel);
  cudaGraphAddHostNode(&made[2], graph, made, 2, &late);
  cudaGraphAddHostNode(&made[3], graph, 0, 0, &early);
  cudaGraphInstantiateWithFlags(&built, graph, 0), cudaGraphLaunch(built, a);
  WAITS(cudaStreamSynchronize(a));
  show_order();

  SCENE("what a capture forbids");
  void* block;
  SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(a, &graph));
  IN_CAPTURE(Global, cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  IN_CAPTURE(Relaxed, cudaStreamSynchronize(a));
  VALUE(graph == 0);
  IN_CAPTURE(Relaxed, cudaStreamQuery(a));
  IN_CAPTURE(Relaxed, cudaDeviceSynchronize());
  IN_CAPTURE(Relaxed, cudaEventQuery(first));
  IN_CAPTURE(Relaxed, cudaEventSynchronize(first));
  IN_CAPTURE(Relaxed, keep_busy(0));
  IN_CAPTURE(Relaxed, cudaMemcpy(device, pinned, 8, cudaMemcpyDefault));
  IN_CAPTURE(Relaxed, cudaMemcpyAsync(pageable, device, 8, cudaMemcpyDefault, a));
  IN_CAPTURE(Relaxed, cudaMalloc(&block, 8));
  IN_CAPTURE(Global, cudaMalloc(&block, 8));
  IN_CAPTURE(ThreadLocal, cudaFree(block));
  IN_CAPTURE(Relaxed, cudaStreamSynchronize(apart));
  IN_CAPTURE(Global, cudaStreamSynchronize(apart));
  IN_CAPTURE(Global, cudaStreamQuery(apart));
  IN_CAPTURE(Global, keep_busy(apart));
  cudaEventRecord(second, apart);
  IN_CAPTURE(Global, cudaEventQuery(second));
  IN_CAPTURE(Global, cudaStreamWaitEvent(a, second, 0));
  IN_CAPTURE(Global, cudaStreamWaitEvent(b, first, 0));
  IN_CAPTURE(Global, (cudaStreamWaitEvent(b, first, 0), keep_busy(b)));
  VALUE(status_of(b));
  IN_CAPTURE(Global, (cudaStreamQuery(a), keep_busy(a)));
  IN_CAPTURE(Global, cudaGraphLaunch(runnable, a));
  SHOW(cudaEventQuery(first));
  SHOW(cudaStreamWaitEvent(b, first, 0));
  SHOW(cudaGraphExecDestroy(runnable));
}

static void layouts(void) {
  struct cudaDeviceProp p;
  int value = 0;
  SCENE("the device");
  cudaGetDeviceProperties(&p, 0);
  VALUE(sizeof p);
  VALUE(offsetof(struct cudaDeviceProp, totalGlobalMem));
  VALUE(offsetof(struct cudaDeviceProp, pciBusID));
  VALUE(offsetof(struct cudaDeviceProp, clusterLaunch));
  VALUE(sizeof(struct cudaPointerAttributes));
  VALUE(p.major * 10 + p.minor);
  VALUE(p.warpSize);
  VALUE(p.maxThreadsPerBlock);
  VALUE(p.maxGridSize[1]);
  VALUE(p.multiProcessorCount);
  VALUE(p.sharedMemPerBlockOptin);
  VALUE(p.unifiedAddressing);
  VALUE((cudaDeviceGetAttribute(&value, cudaDevAttrComputeCapabilityMajor, 0), value));
  VALUE((cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerMultiProcessor, 0), value));
}

int main(void) {
  cudaStreamCreate(&a), cudaStreamCreate(&b);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&first), cudaEventCreate(&second);
  cudaMalloc((void**)&device, large), cudaMallocHost((void**)&pinned, large);
  pageable = (char*)calloc(large, 1);

  /* A real GPU is slow the first time. */
  keep_busy(cudaStreamPerThread), note(a, ""), cudaMemset(device, 0, 8);
  cudaMemcpy(device, pageable, large, cudaMemcpyDefault);

  streams(), events(), copies(), errors(), graphs(), layouts();
  return 0;
}
