#include <cstring>

#include "api/cuda/streams.hpp"
#include "api/nccl/call.hpp"
#include "api/nccl/meeting.hpp"

using namespace tutti;
using namespace tutti::nccl;

namespace {

struct UniqueId {
  char magic[8] = "tutti 1";
  kernel::ContextId context = 0;
};

ncclUniqueId new_id() {
  const UniqueId content{.context = cuda::port().new_context()};
  ncclUniqueId id{};
  std::memcpy(id.internal, &content, sizeof content);
  return id;
}

kernel::ContextId context_of(const ncclUniqueId& id) {
  UniqueId content;
  if (std::memcmp(id.internal, content.magic, sizeof content.magic) != 0)
    fail(ncclInvalidArgument, "the id is not from ncclGetUniqueId; has it been sent to this rank?");
  std::memcpy(&content.context, id.internal + offsetof(UniqueId, context), sizeof content.context);
  return content.context;
}

// The structure grows with each release.
void configure(Communicator& comm, const ncclConfig_t* config) {
  if (config == nullptr) return;
  constexpr ncclConfig_t usual = NCCL_CONFIG_INITIALIZER;
  if (config->magic != usual.magic)
    fail(ncclInvalidArgument, "the configuration has not been set to NCCL_CONFIG_INITIALIZER");
  if (config->blocking != usual.blocking) comm.is_blocking = config->blocking != 0;
  if (config->size >= offsetof(ncclConfig_t, collnetEnable) && config->commName != nullptr)
    comm.name = config->commName;
}

// `meeting` has the context, the sequence, the member and their number.
void make_comm(Call& call, ncclComm_t* handle, Communicator start, const ncclConfig_t* config,
               CallNote meeting, Wish wish) {
  given(handle, "comm") = nullptr;
  const auto comm = std::make_shared<Communicator>(std::move(start));
  comm->gpu = call.cuda.device(comm->device).gpu;
  configure(*comm, config);
  meeting.id = ++call.library.last_id;
  meeting.site = call.site();
  meeting.kind = Kind::meeting;
  meeting.manner.gpu = comm->gpu;
  comm->making = meet(comm, call.cuda.runtime.rank, meeting, wish);
  call.group.being_made.push_back(comm);
  if (wish.color != NCCL_SPLIT_NOCOLOR) *handle = call.library.comms.add(comm);
}

void init_rank(Call& call, ncclComm_t* comm, int size, const ncclUniqueId& id, int rank, int device,
               const ncclConfig_t* config) {
  if (rank < 0 || rank >= size)
    fail(ncclInvalidArgument, "there is no rank {} in a communicator of size {}", rank, size);
  make_comm(call, comm, {.device = device}, config,
            {.context = context_of(id), .member = rank, .members = size}, {});
}

ncclResult_t init_on_current_device(Call& call, ncclComm_t* comm, int size, const ncclUniqueId& id,
                                    int rank, const ncclConfig_t* config) {
  init_rank(call, comm, size, id, rank, call.cuda.thread.device, config);
  return call.flush();
}

ncclResult_t derive(Call& call, Communicator& parent, ncclComm_t* child, const ncclConfig_t* config,
                    int member, int members, Wish wish) {
  make_comm(call, child, {.device = parent.device, .is_blocking = parent.is_blocking}, config,
            {.context = parent.team->context(),
             .sequence = parent.meetings++,
             .member = member,
             .members = members},
            wish);
  return call.flush();
}

void abort_work(Call& call, Communicator& comm) {
  comm.is_aborted = true;
  const cuda::ItemRef running = comm.running.lock();
  if (!is_pending(running)) return;
  call.cuda.runtime.memory.keep_all();
  running->abandon();
}

}  // namespace

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  return serve(NCCL_SITE, [&](Call& /*call*/) { given(id, "id") = new_id(); });
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int size, ncclUniqueId id, int rank) {
  return serve(NCCL_SITE, [&](Call& call) {
    return init_on_current_device(call, comm, size, id, rank, nullptr);
  });
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int size, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  return serve(NCCL_SITE, [&](Call& call) {
    return init_on_current_device(call, comm, size, id, rank, config);
  });
}

ncclResult_t ncclCommInitRankScalable(ncclComm_t* comm, int size, int rank, int id_count,
                                      ncclUniqueId* ids, ncclConfig_t* config) {
  return serve(NCCL_SITE, [&](Call& call) {
    if (id_count < 1) fail(ncclInvalidArgument, "there must be at least one id");
    return init_on_current_device(call, comm, size, given(ids, "ids"), rank, config);
  });
}

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int size, const int* devices) {
  return serve(NCCL_SITE, [&](Call& call) {
    if (size < 0) fail(ncclInvalidArgument, "the number of devices is {}", size);
    const auto device_of = [&](int rank) { return devices ? devices[rank] : rank; };
    for (int rank = 0; rank < size; ++rank)
      call.cuda.device(device_of(rank));
    const ncclUniqueId id = new_id();
    for (int rank = 0; rank < size; ++rank)
      init_rank(call, &given(comms, "comms") + rank, size, id, rank, device_of(rank), nullptr);
    return call.flush();
  });
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t* part,
                           ncclConfig_t* config) {
  return serve(NCCL_SITE, [&](Call& call) {
    const CommunicatorRef parent = call.comm(comm);
    return derive(call, *parent, part, config, parent->member, parent->members, {color, key});
  });
}

// Only those that stay call it.
ncclResult_t ncclCommShrink(ncclComm_t comm, int* excluded, int count, ncclComm_t* rest,
                            ncclConfig_t* config, int flags) {
  return serve(NCCL_SITE, [&](Call& call) {
    const CommunicatorRef parent = call.comm(comm);
    if (count < 1) fail(ncclInvalidArgument, "no member is excluded");
    const std::set<int> gone(&given(excluded, "excluded"), excluded + count);
    if (*gone.begin() < 0 || *gone.rbegin() >= parent->members || gone.contains(parent->member))
      fail(ncclInvalidArgument, "the list must hold only other members of the communicator");
    if (flags == NCCL_SHRINK_ABORT) abort_work(call, *parent);
    const auto before = std::distance(gone.begin(), gone.lower_bound(parent->member));
    return derive(call, *parent, rest, config, parent->member - static_cast<int>(before),
                  parent->members - static_cast<int>(gone.size()), {});
  });
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
  return serve(NCCL_SITE, [&](Call& call) {
    if (comm == nullptr) return;
    if (const cuda::ItemRef last = call.any_comm(comm)->queue->last) last->wait();
  });
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  return serve(NCCL_SITE, [&](Call& call) {
    if (comm == nullptr) return;
    if (const cuda::ItemRef last = call.any_comm(comm)->queue->last) last->wait();
    call.library.comms.remove(comm);
  });
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
  return serve(NCCL_SITE, [&](Call& call) {
    if (comm == nullptr) return;
    abort_work(call, *call.any_comm(comm));
    call.library.comms.remove(comm);
  });
}

// Programs spin on it while a communicator is being made, and call it in their spins on streams.
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* state) {
  cuda::ItemRef making;
  const auto look = [&](Call& call) {
    if (making) making->poll();
    const CommunicatorRef found = call.any_comm(comm);
    making = found->team ? nullptr : found->making;
    given(state, "state") = making                         ? ncclInProgress
                            : found->team->fault().empty() ? ncclSuccess
                                                           : ncclInvalidUsage;
  };
  const ncclResult_t result = answer(NCCL_SITE, look);
  return result == ncclSuccess && making ? serve(NCCL_SITE, look) : result;
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* size) {
  return answer(NCCL_SITE, [&](Call& call) { given(size, "size") = call.comm(comm)->members; });
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
  return answer(NCCL_SITE, [&](Call& call) { given(rank, "rank") = call.comm(comm)->member; });
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int* device) {
  return answer(NCCL_SITE, [&](Call& call) { given(device, "device") = call.comm(comm)->device; });
}
