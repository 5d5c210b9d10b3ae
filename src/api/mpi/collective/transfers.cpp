// The collectives that move data without combining it.

#include "api/mpi/collective/checks.hpp"
#include "api/mpi/collective/collectives.hpp"

namespace tutti::mpi {
namespace {

using coll::Collective;

constexpr Operand::Form bytes_in{coll::Area::input};
constexpr Operand::Form bytes_out{coll::Area::output};
constexpr Operand::Form copy_of_bytes_in{.area = coll::Area::input, .copied = true};
constexpr Operand::Form copy_of_bytes_out{.area = coll::Area::output, .copied = true};

// The buffer has been checked.
Elements block_of(const Elements& blocks, int index) {
  const auto address = reinterpret_cast<kernel::Address>(blocks.buffer);
  const std::int64_t offset = index * blocks.count * blocks.type->extent();
  return {reinterpret_cast<const void*>(address + offset), blocks.count, blocks.type};
}

Elements block_of(const Spread& blocks, int index) {
  return blocks[index];
}

OperationRef gather_to_root(Collective collective, const Elements& send, const auto& receive,
                            int root, Communicator& comm) {
  const Role role = role_of(root, comm);
  Arrangement call{.collective = collective, .root = role.root};
  if (role.is_root) call.output = Operand(receive, comm.peer_count(), bytes_out);
  if (role.is_member) {
    call.input = role.is_root && send.buffer == in_place
                     ? Operand(block_of(receive, root), 1, copy_of_bytes_in)
                     : Operand(send, 1, bytes_in);
  }
  return make_ref<Operation>(comm, std::move(call));
}

OperationRef scatter_from_root(Collective collective, const auto& send, const Elements& receive,
                               int root, Communicator& comm) {
  const Role role = role_of(root, comm);
  Arrangement call{.collective = collective, .root = role.root};
  if (role.is_root) call.input = Operand(send, comm.peer_count(), bytes_in);
  if (role.is_root && role.is_member && receive.buffer == in_place) {
    call.output = Operand(block_of(send, root), 1, copy_of_bytes_out);
    call.use = Output::discarded;
  } else if (role.is_member) {
    call.output = Operand(receive, 1, bytes_out);
  }
  return make_ref<Operation>(comm, std::move(call));
}

OperationRef gather_to_all(Collective collective, const Elements& send, const auto& receive,
                           Communicator& comm) {
  Arrangement call{.collective = collective, .in_place = sends_in_place(send.buffer, comm)};
  call.output = Operand(receive, comm.peer_count(), bytes_out);
  call.input = Operand(call.in_place ? block_of(receive, comm.rank()) : send, 1, bytes_in);
  return make_ref<Operation>(comm, std::move(call));
}

OperationRef exchange_with_all(Collective collective, const auto& send, const auto& receive,
                               Communicator& comm) {
  Arrangement call{.collective = collective, .in_place = sends_in_place(send.buffer, comm)};
  call.output = Operand(receive, comm.peer_count(), bytes_out);
  call.input = call.in_place ? Operand(receive, comm.peer_count(), copy_of_bytes_in)
                             : Operand(send, comm.peer_count(), bytes_in);
  check_apart(call);
  return make_ref<Operation>(comm, std::move(call));
}

OperationRef exchange_with_neighbors(Collective collective, const auto& send, const auto& receive,
                                     Communicator& comm) {
  const Neighbours around = neighbours(comm);
  const bool same_to_all =
      collective == Collective::neighbor_allgather || collective == Collective::neighbor_allgatherv;
  const int send_blocks = same_to_all ? 1 : static_cast<int>(around.destinations.size());
  // Nothing comes from beyond the edge of a mesh.
  return make_ref<Operation>(
      comm,
      Arrangement{.collective = collective,
                  .input = Operand(send, send_blocks, bytes_in),
                  .output = Operand(receive, static_cast<int>(around.sources.size()), bytes_out),
                  .use = Output::partly_written,
                  .among_neighbors = true});
}

}  // namespace

OperationRef barrier(Communicator& comm) {
  return make_ref<Operation>(comm, Arrangement{.collective = Collective::barrier});
}

OperationRef bcast(const Elements& data, int root, Communicator& comm) {
  const Role role = role_of(root, comm);
  Arrangement call{.collective = Collective::bcast,
                   .root = role.root,
                   .use = role.is_root ? Output::read : Output::written};
  if (role.is_root || role.is_member) {
    call.output = Operand(data, 1, bytes_out);
    // Ranks' counts may differ, but they agree on the number of basic elements.
    const int ranks = comm.peer_count();
    call.few_elements = !comm.is_inter() && data.type->bytes(data.count) >= ranks &&
                        data.count * data.type->shape().elements < ranks;
  }
  return make_ref<Operation>(comm, std::move(call));
}

OperationRef gather(const Elements& send, const Elements& receive, int root, Communicator& comm) {
  return gather_to_root(Collective::gather, send, receive, root, comm);
}

OperationRef gatherv(const Elements& send, const Spread& receive, int root, Communicator& comm) {
  return gather_to_root(Collective::gatherv, send, receive, root, comm);
}

OperationRef scatter(const Elements& send, const Elements& receive, int root, Communicator& comm) {
  return scatter_from_root(Collective::scatter, send, receive, root, comm);
}

OperationRef scatterv(const Spread& send, const Elements& receive, int root, Communicator& comm) {
  return scatter_from_root(Collective::scatterv, send, receive, root, comm);
}

OperationRef allgather(const Elements& send, const Elements& receive, Communicator& comm) {
  return gather_to_all(Collective::allgather, send, receive, comm);
}

OperationRef allgatherv(const Elements& send, const Spread& receive, Communicator& comm) {
  return gather_to_all(Collective::allgatherv, send, receive, comm);
}

OperationRef alltoall(const Elements& send, const Elements& receive, Communicator& comm) {
  return exchange_with_all(Collective::alltoall, send, receive, comm);
}

OperationRef alltoallv(const Spread& send, const Spread& receive, Communicator& comm) {
  return exchange_with_all(Collective::alltoallv, send, receive, comm);
}

OperationRef alltoallw(const Spread& send, const Spread& receive, Communicator& comm) {
  return exchange_with_all(Collective::alltoallw, send, receive, comm);
}

OperationRef neighbor_allgather(const Elements& send, const Elements& receive, Communicator& comm) {
  return exchange_with_neighbors(Collective::neighbor_allgather, send, receive, comm);
}

OperationRef neighbor_allgatherv(const Elements& send, const Spread& receive, Communicator& comm) {
  return exchange_with_neighbors(Collective::neighbor_allgatherv, send, receive, comm);
}

OperationRef neighbor_alltoall(const Elements& send, const Elements& receive, Communicator& comm) {
  return exchange_with_neighbors(Collective::neighbor_alltoall, send, receive, comm);
}

OperationRef neighbor_alltoallv(const Spread& send, const Spread& receive, Communicator& comm) {
  return exchange_with_neighbors(Collective::neighbor_alltoallv, send, receive, comm);
}

OperationRef neighbor_alltoallw(const Spread& send, const Spread& receive, Communicator& comm) {
  return exchange_with_neighbors(Collective::neighbor_alltoallw, send, receive, comm);
}

}  // namespace tutti::mpi
