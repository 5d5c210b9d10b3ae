#include <utility>

#include "api/cuda/call.hpp"

using namespace tutti;
using namespace tutti::cuda;

cudaError_t cudaGetLastError() {
  return answer(CUDA_SITE,
                [](Call& call) { return std::exchange(call.thread.last_error, cudaSuccess); });
}

cudaError_t cudaPeekAtLastError() {
  return answer(CUDA_SITE, [](Call& call) { return call.thread.last_error; });
}

const char* cudaGetErrorName(cudaError_t error) {
#define TUTTI_NAME(name, value, text) \
  if (error == (name)) return #name;
  TUTTI_CUDA_ERRORS(TUTTI_NAME)
#undef TUTTI_NAME
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define TUTTI_TEXT(name, value, text) \
  if (error == (name)) return text;
  TUTTI_CUDA_ERRORS(TUTTI_TEXT)
#undef TUTTI_TEXT
  return "unrecognized error code";
}

extern "C" [[gnu::visibility("default")]] cudaError_t tutti_cuda_lacks(const char* name) {
  warn_of_lacking(name, __builtin_return_address(0));
  return answer({}, [](Call& /*call*/) { require(false, cudaErrorNotSupported); });
}
