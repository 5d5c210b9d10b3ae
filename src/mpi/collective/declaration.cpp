// What a rank declares of its collective, for the run's Ledger.

#include <fmt/core.h>

#include "coll/inter/schedules.hpp"
#include "mpi/collective/operation.hpp"
#include "mpi/comm/details.hpp"
#include "mpi/comm/intercommunicator.hpp"
#include "mpi/datatype/signature.hpp"
#include "mpi/error.hpp"
#include "mpi/process.hpp"

namespace tutti::mpi {
namespace {

bool is_present(const Operand& operand) {
  return operand.blocks().size() > 0;
}

bool has_fatal_errors(const Communicator& comm) {
  const ErrorHandler* handler = comm.find_details() ? error_handler_of(comm) : nullptr;
  return handler == nullptr || handler->is_fatal();
}

// A rank sends to itself as it does to the others.
[[gnu::noinline]] void check_own_loads(Load sent, Load received, const Communicator& comm) {
  if (sent.bytes == received.bytes && agree(sent.signature, received.signature, sent.bytes)) return;
  Job& job = comm.process().job();
  if (job.mismatches() == Mismatches::ignore) return;
  const std::string message = fmt::format(
      "it sends {} bytes of {} to a rank, but receives {} bytes of {} from one{}", sent.bytes,
      name_of_signature(sent.signature), received.bytes, name_of_signature(received.signature),
      sent.bytes == received.bytes
          ? ""
          : ", so data are truncated or missing: counts are for each rank");
  if (job.mismatches() == Mismatches::warning || !has_fatal_errors(comm)) return job.warn(message);
  throw Error(sent.bytes == received.bytes ? ErrorClass::type : ErrorClass::count,
              message + std::string(mismatch_advice));
}

void declare_equal_blocks(const Arrangement& given, const Communicator& comm,
                          CollectiveCall& call) {
  const Load sent = given.input.load_of_block();
  const Load received = given.output.load_of_block();
  const bool differ = sent.bytes != received.bytes || sent.signature != received.signature;
  if (differ && is_present(given.input) && is_present(given.output))
    check_own_loads(sent, received, comm);
  const Load load = is_present(given.output) ? received : sent;
  call.terms.bytes = load.bytes;
  call.signature = load.signature;
}

std::uint64_t digest_of_counts(const coll::Blocks& blocks, std::int64_t unit_bytes) {
  std::uint64_t digest = 0;
  for (int block = 0; block < blocks.size(); ++block)
    digest += Balance::scramble(block, 0) * blocks[block].count * unit_bytes;
  return digest;
}

// None if it depends on a count, or if nothing has it.
Signature plain_signature_of(const Operand& operand) {
  const Signature signature = operand.load_of_block().signature;
  const bool is_empty = !operand.blocks().listed() && operand.blocks().count() == 0;
  return is_empty || signature >= mixed_types ? any_type : signature;
}

// An operand has a block for each peer, or else one for the root.
void add_to_balance(const Arrangement& given, Communicator& comm, Balance& balance) {
  const int self = whole_of(comm).rank();
  const int first_peer = comm.is_inter() ? as_inter(comm).rank_in_whole(0) : 0;
  const auto peer_of = [&](const coll::Blocks& blocks, int block) {
    return blocks.listed() ? first_peer + block : given.root;
  };
  const coll::Blocks& sent = given.input.blocks();
  for (int block = 0; block < sent.size(); ++block) {
    if (!sent[block].empty()) balance.add(self, peer_of(sent, block), sent[block].count);
  }
  const coll::Blocks& expected = given.output.blocks();
  for (int block = 0; block < expected.size(); ++block) {
    if (!expected[block].empty())
      balance.add(peer_of(expected, block), self, -expected[block].count);
  }
}

void declare_data(const Arrangement& given, Communicator& comm, CollectiveCall& call) {
  using Kind = coll::Collective;
  switch (given.collective) {
    case Kind::allgather:
    case Kind::alltoall:
    case Kind::reduce_scatter_block:
      if (comm.is_inter()) return;  // each direction has counts of its own
      [[fallthrough]];
    case Kind::allreduce:
    case Kind::bcast:
    case Kind::exscan:
    case Kind::gather:
    case Kind::reduce:
    case Kind::scan:
    case Kind::scatter:
      return declare_equal_blocks(given, comm, call);
    case Kind::allgatherv: {
      if (comm.is_inter()) return;
      const std::uint64_t own = given.output.blocks()[comm.rank()].count;
      call.terms.bytes = digest_of_counts(given.output.blocks(), 1);
      call.signature = plain_signature_of(given.output);
      return check_own_loads({given.input.load_of_block().bytes, plain_signature_of(given.input)},
                             {own, call.signature}, comm);
    }
    case Kind::reduce_scatter:
      if (comm.is_inter() || !given.reduction) return;
      call.terms.bytes = digest_of_counts(given.input.blocks(), given.reduction->type().size());
      call.signature = plain_signature_of(given.output);
      return;
    case Kind::gatherv:
    case Kind::scatterv: {
      const bool uses_input = given.input.blocks().listed() || !is_present(given.output);
      call.signature = plain_signature_of(uses_input ? given.input : given.output);
      [[fallthrough]];
    }
    case Kind::alltoallv:
    case Kind::alltoallw:
      return add_to_balance(given, comm, call.balance);
    default:  // a barrier has no data, and neighbours need agree only in pairs
      return;
  }
}

}  // namespace

Occasion Operation::occasion() const {
  return {channel_.context, whole().group()->world_rank(0), channel_.sequence};
}

void Operation::declare(Terms::Form form) const {
  Communicator& comm = communicator();
  CollectiveCall call{.occasion = occasion(),
                      .members = whole().size(),
                      .terms = {.collective = arrangement_.collective,
                                .form = channel_.control ? Terms::Form::housekeeping : form,
                                .stands_by = arrangement_.root == coll::root_is_a_neighbor,
                                .root = arrangement_.root},
                      .errors_are_fatal = has_fatal_errors(comm)};
  if (const std::optional<Reduction>& reduction = arrangement_.reduction;
      reduction && reduction->is_builtin())
    call.terms.op = static_cast<std::uint8_t>(reduction->op().builtin());
  declare_data(arrangement_, comm, call);
  comm.process().job().collective_starts(call);
}

}  // namespace tutti::mpi
