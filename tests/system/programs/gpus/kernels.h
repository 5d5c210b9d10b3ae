/* A kernel that takes 20 ms, if Tutti is told so. Without nvcc, it is registered as nvcc would. */
#include <cuda_runtime.h>

#ifdef __CUDACC__
__global__ void busy() {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(start));
  do
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
  while (now - start < 20000000);
}
#else
void** __cudaRegisterFatBinary(void* record);
void __cudaRegisterFunction(void** module, const void* stub, const char* symbol, const char* name,
                            int limit, void*, void*, void*, void*, void*);

static void register_kernel(const void* stub, const char* name) {
  static int record[6] = {0x466243b1};
  __cudaRegisterFunction(__cudaRegisterFatBinary(record), stub, name, name, -1, 0, 0, 0, 0, 0);
}

static char busy;
__attribute__((constructor)) static void register_busy(void) {
  register_kernel(&busy, "_Z4busyv");
}
#endif

static inline cudaError_t launch(const void* kernel, unsigned threads, void** arguments,
                                 cudaStream_t stream) {
  const dim3 grid = {1, 1, 1}, block = {threads, 1, 1};
  return cudaLaunchKernel(kernel, grid, block, arguments, 0, stream);
}

static inline cudaError_t keep_busy(cudaStream_t stream) {
  return launch((const void*)&busy, 1, 0, stream);
}
