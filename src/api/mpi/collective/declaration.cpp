// What a rank declares of its collective, for the run's Ledger.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/mpi/collective/operation.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"
#include "coll/inter/schedules.hpp"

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

// One that does not depend on a count.
Signature plain_signature_of(const Operand& operand) {
  if (operand.blocks().count() == 0) return any_type;
  int block = 0;
  while (operand.blocks()[block].empty())
    ++block;
  const Datatype& type = operand.type_of(block);
  return type.signature() == mixed_types ? period_of(type) : type.signature();
}

// Enters what the rank sends to each of its peers, or expects from each. If the operand has just
// one block, that is for all of them.
void add_to_balances(const Operand& operand, bool sends, int self, int peers, auto peer_of,
                     CollectiveCall& call) {
  const coll::Blocks& blocks = operand.blocks();
  const std::int64_t sign = sends ? 1 : -1;
  const Datatype* type = nullptr;
  Signature period = any_type;
  for (int index = 0; index < peers && blocks.count() > 0; ++index) {
    const int block = std::min(index, blocks.size() - 1);
    const int peer = peer_of(index);
    if (peer == proc_null || blocks[block].empty()) continue;
    if (type != &operand.type_of(block)) {
      type = &operand.type_of(block);
      period = period_of(*type);
      if (period == any_type) call.has_untyped_block = true;
    }
    const auto [from, to] = sends ? std::pair(self, peer) : std::pair(peer, self);
    call.balance.add(from, to, sign * blocks[block].count);
    call.balance_of_types.add(from, to, sign * period);
  }
}

void declare_pairs(const Arrangement& given, Communicator& comm, CollectiveCall& call) {
  using Kind = coll::Collective;
  call.is_pairwise = true;
  call.signature =
      plain_signature_of(given.output.blocks().count() > 0 ? given.output : given.input);
  const int self = whole_of(comm).rank();
  const int first_peer = comm.is_inter() ? as_inter(comm).rank_in_whole(0) : 0;
  const bool has_root = given.collective == Kind::gatherv || given.collective == Kind::scatterv;
  for (const bool sends : {true, false}) {
    const Operand& operand = sends ? given.input : given.output;
    if (given.among_neighbors) {
      const Neighbours around = neighbours(comm);
      const std::span<const int> peers = sends ? around.destinations : around.sources;
      add_to_balances(
          operand, sends, self, static_cast<int>(peers.size()),
          [&](int index) { return peers[index]; }, call);
    } else if (has_root && !operand.blocks().listed()) {
      add_to_balances(
          operand, sends, self, 1, [&](int) { return given.root; }, call);
    } else {
      add_to_balances(
          operand, sends, self, comm.peer_count(), [&](int index) { return first_peer + index; },
          call);
    }
  }
}

void declare_allgatherv(const Arrangement& given, const Communicator& comm, CollectiveCall& call) {
  call.terms.bytes = digest_of_counts(given.output.blocks(), 1);
  call.signature = plain_signature_of(given.output);
  const Signature sent = plain_signature_of(given.input);
  const bool is_alike = period_of(sent) == period_of(call.signature);
  const std::uint64_t own = given.output.blocks()[comm.rank()].count;
  check_own_loads({given.input.load_of_block().bytes, is_alike ? call.signature : sent},
                  {own, call.signature}, comm);
}

// The groups of an intercommunicator each cut the same vector in their own way.
void declare_reduce_scatter(const Arrangement& given, const Communicator& comm,
                            CollectiveCall& call) {
  const coll::Blocks& blocks = given.input.blocks();
  const Datatype& type = given.input.type_of(0);
  call.terms.bytes =
      comm.is_inter() ? blocks.count() * type.size() : digest_of_counts(blocks, type.size());
  call.signature = has_list_of_counts(given.collective) ? plain_signature_of(given.input)
                                                        : signature_of(type, blocks.count());
}

void declare_data(const Arrangement& given, Communicator& comm, CollectiveCall& call) {
  using Kind = coll::Collective;
  switch (given.collective) {
    case Kind::barrier:
      return;
    case Kind::allreduce:
    case Kind::bcast:
    case Kind::exscan:
    case Kind::gather:
    case Kind::reduce:
    case Kind::scan:
    case Kind::scatter:
      return declare_equal_blocks(given, comm, call);
    case Kind::allgather:
    case Kind::alltoall:
      return comm.is_inter() ? declare_pairs(given, comm, call)
                             : declare_equal_blocks(given, comm, call);
    case Kind::allgatherv:
      return comm.is_inter() ? declare_pairs(given, comm, call)
                             : declare_allgatherv(given, comm, call);
    case Kind::reduce_scatter_block:
      if (!comm.is_inter()) return declare_equal_blocks(given, comm, call);
      [[fallthrough]];
    case Kind::reduce_scatter:
      return declare_reduce_scatter(given, comm, call);
    default:
      return declare_pairs(given, comm, call);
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
