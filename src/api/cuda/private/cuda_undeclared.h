/* Functions of the library that programs do not name themselves. */
#include <cuda_runtime_api.h>

extern "C" {

/* What nvcc's code calls. */
void** __cudaRegisterFatBinary(void* record);
void __cudaRegisterFatBinaryEnd(void** module);
void __cudaUnregisterFatBinary(void** module);
char __cudaInitModule(void** module);
void __cudaRegisterFunction(void** module, const void* stub, const char* symbol, const char* name);
void __cudaRegisterVar(void** module, const void* shadow, const char* symbol, const char* name,
                       int is_external, size_t bytes);
void __cudaRegisterManagedVar(void** module, void** pointer, const char* symbol, const char* name,
                              int is_external, size_t bytes);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream);
cudaError_t __cudaGetKernel(const void** kernel, const void* stub);
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream);

/* CUDA 12's forms. */
cudaError_t cudaGetDeviceProperties_v2(void* properties, int device);
cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaRuntimeGetVersion_12(int* version);

/* Hints about managed memory, whose other arguments differ between versions. */
cudaError_t cudaMemAdvise(const void* pointer);
cudaError_t cudaMemAdvise_v2(const void* pointer);
cudaError_t cudaMemPrefetchAsync(const void* pointer);
cudaError_t cudaMemPrefetchAsync_v2(const void* pointer);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, const void* pointer);
}
