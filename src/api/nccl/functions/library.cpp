#include <array>

#include "api/cuda/streams.hpp"
#include "api/nccl/call.hpp"

using namespace tutti;
using namespace tutti::nccl;

ncclResult_t ncclGetVersion(int* version) {
  if (version == nullptr) return ncclInvalidArgument;
  *version = NCCL_VERSION_CODE;
  return ncclSuccess;
}

const char* ncclGetErrorString(ncclResult_t result) {
  constexpr std::array<const char*, ncclNumResults> texts{
      "no error",         "unhandled cuda error", "unhandled system error", "internal error",
      "invalid argument", "invalid usage",        "remote error",           "still in progress"};
  return static_cast<unsigned>(result) < texts.size() ? texts[result] : "unknown result code";
}

const char* ncclGetLastError(ncclComm_t /*comm*/) {
  const char* text = "";
  answer(NCCL_SITE, [&](Call& call) { text = call.library.last_error.c_str(); });
  return text;
}

extern "C" [[gnu::visibility("default")]] ncclResult_t tutti_nccl_lacks(const char* name) {
  cuda::warn_of_lacking(name, __builtin_return_address(0));
  return ncclInvalidUsage;
}

ncclResult_t ncclMemAlloc(void** pointer, size_t bytes) {
  return serve(NCCL_SITE,
               [&](Call& call) { allocate(call.cuda, pointer, bytes, cudaMemoryTypeDevice); });
}

ncclResult_t ncclMemFree(void* pointer) {
  return serve(NCCL_SITE, [&](Call& call) { deallocate(call.cuda, pointer, true); });
}

// A registered buffer takes the same algorithms as any other.

ncclResult_t ncclCommRegister(ncclComm_t comm, void* buffer, size_t /*bytes*/, void** handle) {
  return answer(NCCL_SITE, [&](Call& call) {
    call.comm(comm);
    given(handle, "handle") = buffer;
  });
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void* /*handle*/) {
  return answer(NCCL_SITE, [&](Call& call) { call.comm(comm); });
}

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void* buffer, size_t /*bytes*/,
                                    ncclWindow_t* window, int /*flags*/) {
  return answer(NCCL_SITE, [&](Call& call) {
    call.comm(comm);
    given(window, "window") = static_cast<ncclWindow_t>(buffer);
  });
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t /*window*/) {
  return answer(NCCL_SITE, [&](Call& call) { call.comm(comm); });
}
