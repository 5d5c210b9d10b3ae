#include "frontends/record/collectives.hpp"

#include <algorithm>

#include "coll/inter/schedules.hpp"
#include "coll/registry/collectives.hpp"
#include "frontends/record/communicators.hpp"
#include "frontends/record/requests.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::record {
namespace {

using coll::Collective;
using coll::Extent;
using coll::Traits;

// The blocks of a buffer: one size for all, or one for each. MPI ignores some arguments at some
// ranks, so a buffer is looked at only where it counts.
struct Buffer {
  std::vector<std::int64_t> sizes;
  kernel::Packing packing;

  Buffer block(int index) const { return {{sizes[index % sizes.size()]}}; }
};

Buffer buffer_of(const pmpi::Data& data, int blocks, bool in_elements) {
  Buffer buffer;
  const bool is_listed = !data.counts.missing();
  for (int block = 0; block < (is_listed ? blocks : std::min(blocks, 1)); ++block) {
    const std::int64_t count =
        std::max<std::int64_t>(is_listed ? data.counts[block] : data.count, 0);
    const Datatype type =
        count == 0 ? Datatype() : datatype_of(data.types.data() ? data.types[block] : data.type);
    buffer.sizes.push_back(in_elements ? count : count * type.size);
    const kernel::Packing packing = type.packing(count * type.size * (is_listed ? 1 : blocks));
    buffer.packing = {buffer.packing.bytes + packing.bytes, buffer.packing.runs + packing.runs};
  }
  return buffer;
}

struct Role {
  int root = 0;  // among all members
  bool is_root = true;
  bool is_served = true;  // by the root
};

Role role_in(const Communicator& comm, int root) {
  if (!comm.is_inter()) return {root, root == comm.rank(), true};
  if (root == real.MPI_ROOT) return {comm.members->me, true, false};
  if (root == real.MPI_PROC_NULL) return {coll::root_is_a_neighbor, false, false};
  return {comm.first_peer() + root, false, true};
}

using Buffers = std::pair<Buffer, Buffer>;  // the input and the output

Buffers of_reduction(const pmpi::CollectiveCall& call, const Communicator& comm, Role role) {
  if (!role.is_root && !role.is_served) return {};
  if (traits_of(call.collective).input != Extent::each_rank) {
    const Buffer both = buffer_of(call.receive, 1, true);
    return {role.is_served ? both : Buffer(), role.is_root ? both : Buffer()};
  }
  const Buffer all = buffer_of(call.receive, comm.size(), true);
  return {all, all.block(comm.rank())};
}

Buffers of_transfer(const pmpi::CollectiveCall& call, const Communicator& comm, Role role) {
  const Traits& traits = traits_of(call.collective);
  const auto blocks_in = [&](Extent extent, int neighbors) {
    if (extent == Extent::each_neighbor) return neighbors;
    if (extent == Extent::each_rank_at_root) return role.is_root ? comm.peers() : 0;
    if (extent == Extent::each_rank) return comm.peers();
    const bool has_one = role.is_served || (role.is_root && call.collective == Collective::bcast);
    return extent == Extent::one_block && has_one ? 1 : 0;
  };
  const int inputs = blocks_in(traits.input, comm.destinations);
  const int outputs = blocks_in(traits.output, comm.sources);
  if (inputs > 0 && outputs > 0 && call.send.buffer == real.MPI_IN_PLACE) {
    const Buffer output = buffer_of(call.receive, outputs, false);
    return {traits.input == Extent::one_block ? output.block(comm.rank()) : output, output};
  }
  const Buffer input = buffer_of(call.send, inputs, false);
  if (inputs > 0 && call.receive.buffer == real.MPI_IN_PLACE)
    return {input, input.block(comm.rank())};
  return {input, buffer_of(call.receive, outputs, false)};
}

bool is_builtin(Handle op) {
  return std::ranges::count(
             std::array{real.MPI_MAX, real.MPI_MIN, real.MPI_SUM, real.MPI_PROD, real.MPI_LAND,
                        real.MPI_BAND, real.MPI_LOR, real.MPI_BOR, real.MPI_LXOR, real.MPI_BXOR,
                        real.MPI_MAXLOC, real.MPI_MINLOC},
             op) > 0;
}

void add_reduction(std::string& line, const pmpi::CollectiveCall& call) {
  const Datatype type = datatype_of(call.receive.type);
  const bool is_users = !is_builtin(call.op);
  int commutes = 1;
  if (is_users && call.op != real.MPI_OP_NULL) real.MPI_Op_commutative(call.op, &commutes);
  trace::add_field(line, "unit", type.size, 1);
  trace::add_flag(line, "noncommutative", !commutes);
  trace::add_flag(line, "user_op", is_users);
  trace::add_flag(line, "derived_type", !type.is_builtin);
  trace::add_flag(line, "inexact", is_users || type.may_round);
}

void add_sizes(std::string& line, std::string_view key, const Buffer& buffer) {
  if (std::ranges::any_of(buffer.sizes, std::identity()))
    fmt::format_to(std::back_inserter(line), " {}={}", key, trace::write_list(buffer.sizes));
}

Operation operation_of(const pmpi::CollectiveCall& call, const Communicator& comm) {
  const Traits& traits = traits_of(call.collective);
  const bool is_rooted = traits.has(Traits::rooted);
  const Role role = is_rooted ? role_in(comm, call.root) : Role();
  const bool reduces = traits.has(Traits::reduces);
  const auto [input, output] = (reduces ? of_reduction : of_transfer)(call, comm, role);

  Operation operation{std::string(traits.name), input.packing, output.packing};
  std::string& line = operation.line;
  add_sizes(line, "in", input);
  add_sizes(line, "out", output);
  trace::add_field(line, "root", role.root, 0);
  line.append(comm.field).append(comm.members->fields);
  if (reduces && (role.is_root || role.is_served)) add_reduction(line, call);
  if (call.collective == Collective::bcast && !output.sizes.empty()) {
    if (role.is_root) std::swap(operation.before, operation.after);
    const bool is_short = call.receive.count < comm.size() && output.sizes[0] >= comm.size();
    trace::add_flag(line, "few_elements",
                    is_short && !comm.is_inter() && datatype_of(call.receive.type).is_builtin);
  }
  trace::add_flag(line, "in_place", !is_rooted && call.send.buffer == real.MPI_IN_PLACE);
  trace::add_flag(line, "nonblocking", call.form != Form::blocking);
  return operation;
}

}  // namespace

// Ranks may start persistent collectives in different orders, so each gets a context of its own.
int collective(Call& call, const pmpi::CollectiveCall& arguments) {
  const Communicator* const comm = communicator_of(arguments.comm);
  if (!comm) return call.run_opaque();
  return perform(call,
                 arguments.form == Form::persistent ? operation_of(arguments, comm->twin())
                                                    : operation_of(arguments, *comm),
                 arguments.form, arguments.request);
}

}  // namespace tutti::record
