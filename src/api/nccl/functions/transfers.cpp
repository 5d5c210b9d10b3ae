#include <cstring>

#include "api/nccl/call.hpp"
#include "api/nccl/numbers.hpp"
#include "base/folded.hpp"

using namespace tutti;
using namespace tutti::nccl;

namespace {

using Collective = coll::Collective;

struct Arguments {
  const void* from;
  void* to;
  std::size_t count;
  ncclDataType_t type;
  ncclComm_t comm;
  cudaStream_t stream;
  std::optional<int> peer;  // or the root
  std::optional<ncclRedOp_t> op;
};

void check_type(ncclDataType_t type) {
  if (type < 0 || type >= ncclNumTypes)
    fail(ncclInvalidArgument, "{} is not a type", static_cast<int>(type));
}

void check_buffer(const Call& call, const void* buffer, std::uint64_t bytes, const char* role) {
  if (bytes == 0 || is_folded(reinterpret_cast<std::uintptr_t>(buffer))) return;
  const cuda::Block block = call.cuda.block_at(buffer);
  if (block.type == cudaMemoryTypeUnregistered)
    fail(ncclInvalidArgument, "the {} buffer is not in memory that a GPU can reach", role);
  if (!block.holds(buffer, bytes)) {
    fail(ncclInvalidArgument, "the {} buffer needs {} bytes, but its allocation ends after {}",
         role, bytes, block.begin + block.bytes - reinterpret_cast<std::uintptr_t>(buffer));
  }
}

void choose_op(Transfer& transfer, ncclRedOp_t op) {
  transfer.note.manner.op = static_cast<std::uint8_t>(std::min(op, scaled_sum));
  if (op >= 0 && op < ncclNumOps) return;
  const auto found = transfer.comm->factors.find(op);
  if (found == transfer.comm->factors.end())
    fail(ncclInvalidArgument, "{} is not an op of this communicator", static_cast<int>(op));
  transfer.factor = found->second;
  if (transfer.factor.type != transfer.type())
    fail(ncclInvalidArgument, "the op was made for {}", name_of(transfer.factor.type));
}

// Stream 0 is that of the communicator's device.
cuda::StreamRef stream_of(const Call& call, const Communicator& comm, cudaStream_t handle) {
  cuda::StreamRef stream = call.cuda.stream(handle, comm.device);
  if (stream->device != comm.device) {
    fail(ncclUnhandledCudaError, "the stream is of device {}, but the communicator of device {}",
         stream->device, comm.device);
  }
  return stream;
}

// Forgets a buffer that this member does not use.
void check_buffers(const Call& call, Transfer& transfer) {
  const CallNote& note = transfer.note;
  std::uint64_t read = note.kind == Kind::send ? note.bytes : 0;
  std::uint64_t written = note.kind == Kind::receive ? note.bytes : 0;
  if (note.kind == Kind::collective) {
    const coll::Call shape = transfer.call();
    const bool broadcasts = note.collective == Collective::bcast && note.peer == note.member;
    read = broadcasts ? note.bytes : shape.input.count() * shape.unit_bytes;
    written = shape.output.count() * shape.unit_bytes;
  }
  check_buffer(call, transfer.from, read, "send");
  check_buffer(call, transfer.to, written, "receive");
  if (read == 0) transfer.from = nullptr;
  if (written == 0) transfer.to = nullptr;
}

ncclResult_t add_transfer(Call& call, Kind kind, Collective collective, const Arguments& given) {
  const CommunicatorRef comm = call.comm(given.comm);
  check_type(given.type);
  const int peer = given.peer.value_or(0);
  if (peer < 0 || peer >= comm->members) {
    fail(ncclInvalidArgument, "the {} is {}, but the ranks are 0 to {}",
         kind == Kind::collective ? "root" : "peer", peer, comm->members - 1);
  }
  if (given.count > INT64_MAX / 8 / static_cast<std::size_t>(comm->members))
    fail(ncclInvalidArgument, "no buffer holds {} elements", given.count);
  cuda::StreamRef stream = stream_of(call, *comm, given.stream);

  Transfer transfer{comm,
                    {.site = call.site(),
                     .kind = kind,
                     .collective = collective,
                     .manner = {.stream = stream->number,
                                .gpu = comm->gpu,
                                .type = static_cast<std::uint8_t>(given.type),
                                .has_root = kind == Kind::collective && given.peer},
                     .bytes = given.count * size_of(given.type),
                     .context = comm->team->context(),
                     .member = comm->member,
                     .members = comm->members,
                     .peer = peer},
                    given.from,
                    given.to};
  if (given.op) choose_op(transfer, *given.op);
  if (given.count == 0 && kind == Kind::collective) return ncclSuccess;
  check_buffers(call, transfer);
  call.group.transfers.emplace_back(std::move(transfer), std::move(stream));
  return call.flush();
}

ncclResult_t collective(kernel::CallSite site, Collective which, const Arguments& arguments) {
  return serve(site,
               [&](Call& call) { return add_transfer(call, Kind::collective, which, arguments); });
}

ncclResult_t message(kernel::CallSite site, Kind kind, const Arguments& arguments) {
  return serve(site, [&](Call& call) { return add_transfer(call, kind, {}, arguments); });
}

}  // namespace

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::allreduce,
                    {from, to, count, type, comm, stream, {}, op});
}

ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::reduce_scatter_block,
                    {from, to, count, type, comm, stream, {}, op});
}

ncclResult_t ncclReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::reduce, {from, to, count, type, comm, stream, root, op});
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::allgather, {from, to, count, type, comm, stream});
}

ncclResult_t ncclAlltoAll(const void* from, void* to, size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::alltoall, {from, to, count, type, comm, stream});
}

ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::bcast, {from, to, count, type, comm, stream, root});
}

ncclResult_t ncclBcast(void* buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::bcast,
                    {buffer, buffer, count, type, comm, stream, root});
}

ncclResult_t ncclGather(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::gather, {from, to, count, type, comm, stream, root});
}

ncclResult_t ncclScatter(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                         ncclComm_t comm, cudaStream_t stream) {
  return collective(NCCL_SITE, Collective::scatter, {from, to, count, type, comm, stream, root});
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return message(NCCL_SITE, Kind::send, {from, nullptr, count, type, comm, stream, peer});
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return message(NCCL_SITE, Kind::receive, {nullptr, to, count, type, comm, stream, peer});
}

ncclResult_t ncclGroupStart() {
  return answer(NCCL_SITE, [](Call& call) { ++call.group.depth; });
}

ncclResult_t ncclGroupEnd() {
  return serve(NCCL_SITE, [](Call& call) {
    if (call.group.depth == 0) fail(ncclInvalidUsage, "no group has been started");
    --call.group.depth;
    return call.flush();
  });
}

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t* op, void* scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t comm) {
  return answer(NCCL_SITE, [&](Call& call) {
    Communicator& owner = *call.comm(comm);
    check_type(type);
    Factor factor{type};
    if (residence == ncclScalarDevice) {
      check_buffer(call, scalar, size_of(type), "scalar's");
      factor.on_device = scalar;
    } else {
      std::memcpy(factor.value.data(), &given(static_cast<char*>(scalar), "scalar"), size_of(type));
    }
    given(op, "op") = static_cast<ncclRedOp_t>(++owner.last_op);
    owner.factors[*op] = factor;
  });
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm) {
  return answer(NCCL_SITE, [&](Call& call) {
    if (call.comm(comm)->factors.erase(op) == 0)
      fail(ncclInvalidArgument, "{} is not an op that can be destroyed", static_cast<int>(op));
  });
}
