#include "deploy/arrangement.hpp"

#include "coll/registry/call_size.hpp"
#include "deploy/reduction.hpp"

namespace tutti::deploy {
namespace {

using coll::Collective;
using coll::Extent;
using coll::Traits;

// A datatype that is wrong has no extent, and is found out later.
Source block_of(const Source& source, int block) {
  const pmpi::Data& data = source.data;
  if (!data.displacements.missing() && !data.counts.missing()) {
    const Source::Elements elements = source[block];
    return {{elements.buffer, elements.count, elements.type}, 1};
  }
  const std::int64_t extent = data.count == 0 ? 0 : Datatype::of(data.type).extent;
  return {{displaced(data.buffer, block * data.count * extent), data.count, data.type}, 1};
}

// The v and w forms have arrays for the side that has several blocks.
bool lacks_arrays(const Source& source, const Traits& traits, Extent extent) {
  const bool is_listed = traits.has(Traits::uneven) && source.blocks > 0 &&
                         extent != Extent::one_block && extent != Extent::one_block_at_root;
  return is_listed && (source.data.counts.missing() ||
                       (source.data.displacements.missing() && !traits.has(Traits::reduces)));
}

}  // namespace

// An empty block needs no datatype.
Source::Elements Source::operator[](int block) const {
  const std::int64_t count = data.counts[block];
  if (count == 0) return {const_cast<void*>(data.buffer), 0, real.MPI_BYTE};
  const bool has_own_type = data.types.data() != nullptr;
  const std::int64_t unit = has_own_type ? 1 : Datatype::of(data.type).extent;
  return {displaced(data.buffer, data.displacements[block] * unit), count,
          has_own_type ? data.types[block] : data.type};
}

Arrangement::Arrangement(const CollectiveCall& given, Communicator& comm)
    : call{.collective = given.collective,
           .peers = {comm.size(), comm.rank()},
           .root = given.root,
           .surroundings = &comm,
           .blocking = given.form == Form::blocking},
      input{given.send},
      output{given.receive} {
  const Traits& traits = traits_of(given.collective);
  const bool among_neighbors = traits.output == Extent::each_neighbor;
  if (given.root < 0 || given.root >= comm.size() || (among_neighbors && !comm.learn_topology())) {
    is_understood = false;
    return;
  }
  const bool at_root = given.root == comm.rank();
  input.blocks =
      blocks_in(traits.input, among_neighbors ? comm.destination_count() : comm.size(), at_root);
  output.blocks =
      blocks_in(traits.output, among_neighbors ? comm.source_count() : comm.size(), at_root);

  if (given.collective == Collective::reduce_scatter) {
    std::swap(input.data.counts, output.data.counts);
    if (!input.data.counts.missing()) output.data.count = input.data.counts[comm.rank()];
  }
  if (given.collective == Collective::reduce_scatter_block) input.data.count = output.data.count;
  if (given.collective == Collective::bcast && at_root) use = Output::read;
  if (given.collective == Collective::exscan && comm.rank() == 0) use = Output::discarded;
  if (among_neighbors) use = Output::partly_written;  // nothing comes from beyond a mesh's edge

  take_out_in_place(given);
  if (traits.has(Traits::reduces)) describe_op(given);
  if (lacks_arrays(input, traits, traits.input) || lacks_arrays(output, traits, traits.output))
    is_understood = false;
  if (!is_understood) return;
  call.input = packed_blocks(input, coll::Area::input);
  call.output = packed_blocks(output, coll::Area::output);
  if (traits.has(Traits::uneven) || !call.builtin_op || !call.builtin_type) is_lasting = false;
}

void Arrangement::take_out_in_place(const CollectiveCall& given) {
  const Traits& traits = traits_of(given.collective);
  const bool has_both = input.blocks > 0 && output.blocks > 0;
  if (traits.input == Extent::each_rank_at_root) {
    if (has_both && output.data.buffer == real.MPI_IN_PLACE) {
      output = block_of(input, given.root);
      use = Output::discarded;
    }
  } else if (has_both && input.data.buffer == real.MPI_IN_PLACE &&
             traits.output != Extent::each_neighbor) {
    if (traits.has(Traits::reduces))
      input.data.buffer = output.data.buffer;
    else
      input = traits.input == Extent::one_block ? block_of(output, call.peers.me()) : output;
    const bool is_scan =
        given.collective == Collective::scan || given.collective == Collective::exscan;
    call.in_place = !traits.has(Traits::rooted) && !is_scan;
    input_is_overwritten = !traits.has(Traits::works_in_output);
  } else if (has_both && input.data.buffer == output.data.buffer) {
    // That is right if the blocks lie apart, and Open MPI lets it pass if they do not.
    input_is_overwritten = !traits.has(Traits::works_in_output);
  }
  if ((input.blocks > 0 && input.data.buffer == real.MPI_IN_PLACE) ||
      (output.blocks > 0 && output.data.buffer == real.MPI_IN_PLACE && use != Output::discarded))
    is_understood = false;
}

// Libraries differ in the derived types on which they let MPI's own ops work.
void Arrangement::describe_op(const CollectiveCall& given) {
  const Datatype type = Datatype::of(given.send.type);
  call.unit_bytes = type.size;
  call.builtin_type = type.is_predefined;
  call.builtin_op = is_builtin_op(given.op);
  call.associative = call.builtin_op && type.is_integer;
  if (type.size <= 0 || (call.builtin_op && !type.is_predefined)) is_understood = false;
  if (call.builtin_op) return;

  int is_commutative = 0;
  if (given.op == real.MPI_OP_NULL || given.op == real.MPI_REPLACE || given.op == real.MPI_NO_OP ||
      real.MPI_Op_commutative(given.op, &is_commutative) != real.MPI_SUCCESS)
    is_understood = false;
  call.commutative = is_commutative != 0;
}

coll::Count Arrangement::units_in(std::int64_t count, Handle type) {
  const bool in_elements = traits_of(call.collective).has(Traits::reduces);
  if (count == 0 || (count > 0 && in_elements)) return count;
  const Datatype element = Datatype::of(type);
  is_lasting = is_lasting && element.is_predefined;
  if (count > 0 && element.size >= 0) return count * element.size;
  is_understood = false;
  return 0;
}

coll::Blocks Arrangement::packed_blocks(const Source& source, coll::Area area) {
  const pmpi::Data& data = source.data;
  if (source.blocks == 0) return {};
  if (data.counts.missing()) {
    const coll::Count units = units_in(data.count, data.type);
    // A null buffer is MPI_BOTTOM, which needs a type of absolute addresses.
    const bool is_used = area == coll::Area::input || use != Output::discarded;
    if (!data.buffer && is_used && units > 0 && Datatype::of(data.type).is_predefined)
      is_understood = false;
    return coll::Buffer{area, 0, units * source.blocks}.cut(source.blocks, units);
  }
  std::vector<coll::Buffer> list;
  list.reserve(source.blocks);
  coll::Count total = 0;
  for (int block = 0; block < source.blocks; ++block) {
    const Handle type = data.types.data() ? data.types[block] : data.type;
    list.push_back({area, total, units_in(data.counts[block], type)});
    total += list.back().count;
  }
  return coll::Blocks(std::move(list));
}

}  // namespace tutti::deploy
