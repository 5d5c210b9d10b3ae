#include "api/nccl/call.hpp"

#include <utility>

#include "api/abi/runtime.hpp"
#include "api/cuda/streams.hpp"
#include "base/code/copies.hpp"

namespace tutti::nccl {
namespace {

struct OnOneGpu {
  std::vector<Transfer> transfers;
  std::vector<cuda::StreamRef> streams;
};

void require_partners_of_self(const std::vector<Transfer>& transfers) {
  std::map<const Communicator*, int> surplus;
  for (const Transfer& transfer : transfers) {
    const CallNote& note = transfer.note;
    if (note.kind != Kind::collective && note.peer == note.member)
      surplus[transfer.comm.get()] += note.kind == Kind::send ? 1 : -1;
  }
  for (const auto& [comm, count] : surplus) {
    if (count != 0)
      fail(ncclInvalidUsage, "a message to oneself needs its send and its receive in one group");
  }
}

Error failure_of(Call& call, const std::function<ncclResult_t(Call&)>& body) {
  try {
    cuda::require(!call.cuda.thread.runs_host_functions, cudaErrorNotPermitted);
    return {body(call)};
  } catch (const Error& error) {
    return error;
  } catch (const cuda::Error& error) {
    return {ncclUnhandledCudaError, fmt::format("CUDA says: {}", cudaGetErrorString(error.code))};
  }
}

}  // namespace

CommunicatorRef Call::any_comm(ncclComm_t handle) const {
  CommunicatorRef found = library.comms.find(handle);
  if (!found) fail(ncclInvalidArgument, "the communicator is null, or has been destroyed");
  return found;
}

CommunicatorRef Call::comm(ncclComm_t handle) const {
  CommunicatorRef found = any_comm(handle);
  if (!found->team) fail(ncclInvalidArgument, "the communicator is still being made");
  if (!found->team->fault().empty()) fail(ncclInvalidUsage, "{}", found->team->fault());
  return found;
}

kernel::CallSite Call::site() const {
  return {cuda.site.function, cuda::host->job.portable(original_address(cuda.site.return_address))};
}

ncclResult_t Call::flush() {
  if (group.depth > 0) return ncclSuccess;
  Group ended = std::exchange(group, {});
  if (ended.error != ncclSuccess) return ended.error;

  std::map<int, OnOneGpu> by_device;
  for (auto& [transfer, stream] : ended.transfers) {
    OnOneGpu& part = by_device[stream->device];
    part.transfers.push_back(std::move(transfer));
    if (std::ranges::count(part.streams, stream) == 0) part.streams.push_back(stream);
  }
  for (const auto& [device, part] : by_device)
    require_partners_of_self(part.transfers);
  for (auto& [device, part] : by_device)
    submit(cuda, part.streams, launch(std::move(part.transfers), library.last_id));

  ncclResult_t result = ncclSuccess;
  for (const CommunicatorRef& made : ended.being_made) {
    if (!made->is_blocking) {
      result = ncclInProgress;
      continue;
    }
    made->making->wait();
    if (made->team && !made->team->fault().empty())
      fail(ncclInvalidUsage, "{}", made->team->fault());
  }
  return result;
}

ncclResult_t serve_call(kernel::CallSite site, cuda::Timing timing,
                        const std::function<ncclResult_t(Call&)>& body) {
  return static_cast<ncclResult_t>(cuda::run_call(site, timing, [&](cuda::Call& on_cuda) {
    mpi::Process& process = *abi::current_process;
    auto& library = process.local<Library>();
    Call call{on_cuda, library, library.groups.own()};
    const Error error = failure_of(call, body);
    if (error.text.empty()) return error.code;

    if (call.group.depth > 0) call.group.error = error.code;
    library.last_error = error.text;
    process.enter(site);
    process.job().warn(error.text);
    process.leave();
    return error.code;
  }));
}

}  // namespace tutti::nccl
