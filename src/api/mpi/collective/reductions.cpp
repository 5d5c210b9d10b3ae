// The collectives that combine data.

#include "api/mpi/collective/checks.hpp"
#include "api/mpi/collective/collectives.hpp"

namespace tutti::mpi {
namespace {

using coll::Collective;

constexpr Operand::Form elements_out{.area = coll::Area::output, .in_elements = true};

// In place, the input is taken from the receive buffer before anything overwrites it.
struct Source {
  Source(const void* send, const void* receive, const Communicator& comm)
      : is_in_place(sends_in_place(send, comm)), buffer(is_in_place ? receive : send) {}

  Operand::Form form() const { return {coll::Area::input, true, is_in_place}; }
  Operand operand(const Elements& like, int blocks) const {
    return {Elements{buffer, like.count, like.type}, blocks, form()};
  }

  bool is_in_place;
  const void* buffer;
};

// Its operands have been checked, and with them the type.
OperationRef reducing(Arrangement&& call, const Op& op, const Datatype* type, Communicator& comm) {
  call.reduction.emplace(op, *type);
  check_apart(call);
  return make_ref<Operation>(comm, std::move(call));
}

}  // namespace

OperationRef reduce(const void* send, const Elements& receive, const Op& op, int root,
                    Communicator& comm) {
  const Role role = role_of(root, comm);
  Arrangement call{.collective = Collective::reduce, .root = role.root};
  if (!role.is_root && !role.is_member) return make_ref<Operation>(comm, std::move(call));
  if (role.is_member)
    call.input = Source(send, role.is_root ? receive.buffer : in_place, comm).operand(receive, 1);
  if (role.is_root) call.output = Operand(receive, 1, elements_out);
  return reducing(std::move(call), op, receive.type, comm);
}

OperationRef allreduce(const void* send, const Elements& receive, const Op& op,
                       Communicator& comm) {
  const Source source(send, receive.buffer, comm);
  Arrangement call{.collective = Collective::allreduce, .in_place = source.is_in_place};
  // It reads its input only once, at the start, so it needs no copy even in place.
  call.input = Operand(Elements{source.buffer, receive.count, receive.type}, 1,
                       {.area = coll::Area::input, .in_elements = true});
  call.output = Operand(receive, 1, elements_out);
  return reducing(std::move(call), op, receive.type, comm);
}

OperationRef scan(const void* send, const Elements& receive, const Op& op, Communicator& comm) {
  require_intra(comm);
  Arrangement call{.collective = Collective::scan};
  call.input = Source(send, receive.buffer, comm).operand(receive, 1);
  call.output = Operand(receive, 1, elements_out);
  return reducing(std::move(call), op, receive.type, comm);
}

OperationRef exscan(const void* send, const Elements& receive, const Op& op, Communicator& comm) {
  require_intra(comm);
  const Source source(send, receive.buffer, comm);
  Arrangement call{.collective = Collective::exscan};
  call.input = source.operand(receive, 1);
  if (comm.rank() > 0) {
    call.output = Operand(receive, 1, elements_out);
  } else {
    // It gets no result, and need not even have a receive buffer.
    call.output = Operand(Elements{source.buffer, receive.count, receive.type}, 1,
                          {.area = coll::Area::output, .in_elements = true, .copied = true});
    call.use = Output::discarded;
  }
  return reducing(std::move(call), op, receive.type, comm);
}

OperationRef reduce_scatter_block(const void* send, const Elements& receive, const Op& op,
                                  Communicator& comm) {
  const Source source(send, receive.buffer, comm);
  Arrangement call{.collective = Collective::reduce_scatter_block, .in_place = source.is_in_place};
  call.input = source.operand(receive, comm.size());
  call.output = Operand(receive, 1, elements_out);
  return reducing(std::move(call), op, receive.type, comm);
}

OperationRef reduce_scatter(const void* send, void* receive, Integers counts, const Datatype* type,
                            const Op& op, Communicator& comm) {
  const Source source(send, receive, comm);
  Arrangement call{.collective = Collective::reduce_scatter, .in_place = source.is_in_place};
  call.input = Operand(source.buffer, counts, type, comm.size(), source.form());
  call.output = Operand(Elements{receive, counts[comm.rank()], type}, 1, elements_out);
  return reducing(std::move(call), op, type, comm);
}

}  // namespace tutti::mpi
