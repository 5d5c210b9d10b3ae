#include "observe/traces/replayable/read/smpi_collectives.hpp"

#include <algorithm>

#include "observe/traces/replayable/read/buffers.hpp"

namespace tutti::trace {
namespace {

using coll::Collective;

bool has_elements(const Sizes& counts) {
  return std::ranges::any_of(counts, [](coll::Count count) { return count > 0; });
}

Sizes in_bytes(Sizes elements, std::int64_t type_bytes) {
  for (coll::Count& count : elements)
    count *= type_bytes;
  return elements;
}

double read_reduction(SmpiFields& fields, coll::Call& call) {
  const bool scatters = call.collective == Collective::reduce_scatter;
  const Sizes counts =
      scatters ? fields.elements_of_each_rank("count") : Sizes{fields.elements("count")};
  const double flops = fields.take_amount("number of flops");
  if (call.collective == Collective::reduce) call.root = fields.root();
  call.unit_bytes = fields.type_bytes(has_elements(counts));
  set_buffers(call, counts, {counts[scatters ? call.peers.me() : 0]});
  return flops;
}

// For MPI_Reduce_scatter_block, SMPI writes a zero for each element of a block, and the type.
bool read_zeros_as_block(SmpiFields& fields, coll::Call& call) {
  const auto zeros = static_cast<coll::Count>(fields.count()) - 1;
  if (zeros < 0 || zeros == call.peers.size() + 1) return false;
  for (coll::Count zero = 0; zero < zeros; ++zero)
    fields.take_integer("count", 0, 0);
  call.collective = Collective::reduce_scatter_block;
  call.unit_bytes = fields.type_bytes(zeros > 0);
  set_buffers(call, {zeros}, {zeros});
  return true;
}

void read_types(SmpiFields& fields, const Sizes& sent, const Sizes& received, coll::Call& call) {
  const auto is_used = [&](Collective rooted, Collective rooted_v, const Sizes& counts) {
    const bool only_at_root = call.collective == rooted || call.collective == rooted_v;
    return has_elements(counts) && (!only_at_root || call.peers.me() == call.root);
  };
  const bool sends = is_used(Collective::scatter, Collective::scatterv, sent);
  const bool receives = is_used(Collective::gather, Collective::gatherv, received);
  const Sizes input = in_bytes(sent, fields.type_bytes(sends));
  set_buffers(call, input, in_bytes(received, fields.type_bytes(receives)));
}

// SMPI leaves out a receive count of zero, but never a later field.
void read_even_transfer(SmpiFields& fields, bool recorded, coll::Call& call) {
  const bool rooted =
      call.collective == Collective::gather || call.collective == Collective::scatter;
  const bool left_out = recorded && fields.count() == (rooted ? 4 : 3);
  const coll::Count sent = fields.elements("send count");
  const coll::Count received = left_out ? 0 : fields.elements("receive count");
  if (rooted) call.root = fields.root();
  read_types(fields, {sent}, {received}, call);
}

void read_uneven_transfer(SmpiFields& fields, coll::Call& call) {
  const Collective collective = call.collective;
  const auto side = [&](std::string_view what, bool for_each_rank) {
    if (collective == Collective::alltoallv) fields.elements("total count");
    return for_each_rank ? fields.elements_of_each_rank(what) : Sizes{fields.elements(what)};
  };
  const bool gathers = collective == Collective::gatherv || collective == Collective::allgatherv;
  const Sizes sent = side("send count", !gathers);
  const Sizes received = side("receive count", collective != Collective::scatterv);
  if (collective == Collective::gatherv || collective == Collective::scatterv)
    call.root = fields.root();
  if (collective != Collective::allgatherv) return read_types(fields, sent, received, call);

  // Displacements cost nothing. With two ranks, two more fields are the types.
  const std::size_t ranks = received.size();
  if (fields.count() == ranks && ranks != 2) fields.elements_of_each_rank("displacement");
  read_types(fields, sent, received, call);
  if (!fields.empty()) fields.elements_of_each_rank("displacement");
}

}  // namespace

double read_smpi_collective(SmpiFields& fields, bool recorded, coll::Call& call) {
  switch (call.collective) {
    case Collective::barrier:
      return 0;
    case Collective::bcast: {
      const coll::Count count = fields.elements("count");
      call.root = fields.root();
      set_buffers(call, {}, {count * fields.type_bytes(count > 0)});
      return 0;
    }
    case Collective::allgather:
    case Collective::alltoall:
    case Collective::gather:
    case Collective::scatter:
      read_even_transfer(fields, recorded, call);
      return 0;
    case Collective::allgatherv:
    case Collective::alltoallv:
    case Collective::gatherv:
    case Collective::scatterv:
      read_uneven_transfer(fields, call);
      return 0;
    case Collective::reduce_scatter:
      if (recorded && read_zeros_as_block(fields, call)) return 0;
      [[fallthrough]];
    default:
      return read_reduction(fields, call);
  }
}

}  // namespace tutti::trace
