#pragma once

// The steps that every function of NCCL takes around its own work, and groups of calls.

#include <functional>

#include "api/cuda/call.hpp"
#include "api/nccl/error.hpp"
#include "api/nccl/launch.hpp"

#define NCCL_SITE TUTTI_SITE_IN(::tutti::nccl)

namespace tutti::nccl {

// What a thread has asked for since its outermost ncclGroupStart. A lone call is a group of one.
struct Group {
  int depth = 0;
  ncclResult_t error = ncclSuccess;
  std::vector<std::pair<Transfer, cuda::StreamRef>> transfers;
  std::vector<CommunicatorRef> being_made;
};

// All that NCCL knows of one rank.
struct Library {
  cuda::Handles<ncclComm_t, Communicator> comms;
  cuda::PerThread<Group> groups;
  std::uint64_t last_id = 0;
  std::string last_error;
};

// One call of the program's.
struct Call {
  cuda::Call& cuda;
  Library& library;
  Group& group;

  // These throw Error. The first takes one that is still being made.
  CommunicatorRef any_comm(ncclComm_t handle) const;
  CommunicatorRef comm(ncclComm_t handle) const;

  // Its place in the program, in a form that means the same to every rank.
  kernel::CallSite site() const;

  // Starts the group's work, unless a group is open. Gives ncclInProgress if some of it goes on in
  // a communicator that does not block.
  ncclResult_t flush();
};

// The body may throw Error, or an error of CUDA's.
ncclResult_t serve_call(kernel::CallSite site, cuda::Timing timing,
                        const std::function<ncclResult_t(Call&)>& body);

ncclResult_t serve(kernel::CallSite site, const auto& body,
                   cuda::Timing timing = cuda::Timing::timed) {
  return serve_call(site, timing, [&body](Call& call) {
    if constexpr (std::is_void_v<decltype(body(call))>)
      return body(call), ncclSuccess;
    else
      return body(call);
  });
}

ncclResult_t answer(kernel::CallSite site, const auto& body) {
  return serve(site, body, cuda::Timing::untimed);
}

}  // namespace tutti::nccl
