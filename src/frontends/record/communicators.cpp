#include "frontends/record/communicators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "frontends/record/requests.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::record {
namespace {

using Members = Communicator::Members;
using Ranks = std::vector<std::int64_t>;

auto& known_communicators = *new std::unordered_map<std::uintptr_t, Communicator>;
auto& times_made = *new std::unordered_map<std::uint64_t, std::uint64_t>;

std::uint64_t digest_of(std::uint64_t first, std::uint64_t second) {
  const std::array both{first, second};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(&both), sizeof both});
}

Ranks world_ranks_of(Handle comm, int (*get_group)(Handle, Handles)) {
  Handle group;
  Handle world;
  int size = 0;
  get_group(comm, &group);
  real.MPI_Comm_group(real.MPI_COMM_WORLD, &world);
  real.MPI_Group_size(group, &size);
  std::vector<int> own(size);
  std::iota(own.begin(), own.end(), 0);
  std::vector<int> in_world = own;
  if (comm != real.MPI_COMM_WORLD)
    real.MPI_Group_translate_ranks(group, size, own.data(), world, in_world.data());
  real.MPI_Group_free(&group);
  real.MPI_Group_free(&world);
  return {in_world.begin(), in_world.end()};
}

// Null if some are not in the world.
std::shared_ptr<const Members> members_of(Handle comm) {
  Members members{world_ranks_of(comm, real.MPI_Comm_group)};
  real.MPI_Comm_rank(comm, &members.me);
  int is_inter = 0;
  real.MPI_Comm_test_inter(comm, &is_inter);
  if (is_inter) {
    const Ranks remote = world_ranks_of(comm, real.MPI_Comm_remote_group);
    const bool is_first = members.all.front() < remote.front();
    members.boundary = static_cast<int>(is_first ? members.all.size() : remote.size());
    members.all.insert(is_first ? members.all.end() : members.all.begin(), remote.begin(),
                       remote.end());
    if (!is_first) members.me += members.boundary;
  }
  if (std::ranges::count(members.all, real.MPI_UNDEFINED) > 0) return nullptr;

  constexpr std::size_t longest_in_line = 32;
  const std::string list = trace::write_list(members.all);
  const std::uint64_t digest = std::hash<std::string>()(list);
  members.digest = digest_of(digest, members.boundary);
  if (list.size() > longest_in_line) {
    recorder->define_once(fmt::format("group g{:x} {}", digest, list));
    members.fields = fmt::format(" group=g{:x}", digest);
  } else if (comm != real.MPI_COMM_WORLD) {
    members.fields = " group=" + list;
  }
  trace::add_field(members.fields, "as", members.me, recorder->rank());
  trace::add_field(members.fields, "boundary", members.boundary, 0);
  return std::make_shared<Members>(std::move(members));
}

// Members make the communicators of one parent and one group in the same order.
void name(Communicator& comm, std::uint64_t origin) {
  const std::uint64_t family = digest_of(origin, comm.members->digest);
  comm.digest = digest_of(family, ++times_made[family]);
  comm.field = fmt::format(" comm=@{:x}", comm.digest);
  if (!comm.neighbors.empty())
    recorder->define(fmt::format("neighbors{} as={}{}", comm.field, comm.rank(), comm.neighbors));
}

void read_topology(Handle handle, Communicator& comm) {
  int kind = real.MPI_UNDEFINED;
  if (!comm.is_inter()) real.MPI_Topo_test(handle, &kind);
  std::vector<int> from;
  std::vector<int> to;
  int count = 0;
  if (kind == real.MPI_CART) {
    real.MPI_Cartdim_get(handle, &count);
    from.resize(2 * std::size_t(count));
    for (std::size_t at = 0; at < from.size(); at += 2)
      real.MPI_Cart_shift(handle, static_cast<int>(at / 2), 1, &from[at], &from[at + 1]);
    to = from;
  } else if (kind == real.MPI_GRAPH) {
    real.MPI_Graph_neighbors_count(handle, comm.rank(), &count);
    from.resize(count);
    if (count > 0) real.MPI_Graph_neighbors(handle, comm.rank(), count, from.data());
    to = from;
  } else if (kind == real.MPI_DIST_GRAPH) {
    int out = 0;
    int is_weighted = 0;
    real.MPI_Dist_graph_neighbors_count(handle, &count, &out, &is_weighted);
    std::vector<int> weights(std::max({count, out, 1}));
    from = to = weights;
    real.MPI_Dist_graph_neighbors(handle, count, from.data(), weights.data(), out, to.data(),
                                  weights.data());
    from.resize(count);
    to.resize(out);
  } else {
    return;
  }
  comm.sources = static_cast<int>(from.size());
  comm.destinations = static_cast<int>(to.size());
  comm.neighbors = fmt::format(" from={} to={}", trace::write_list(Ranks(from.begin(), from.end())),
                               trace::write_list(Ranks(to.begin(), to.end())));
  trace::add_flag(comm.neighbors, "cartesian", kind == real.MPI_CART);
  trace::add_flag(comm.neighbors, "distributed", kind == real.MPI_DIST_GRAPH);
}

// Libraries agree on a context with a small allreduce.
std::string agreement_in(const Communicator& comm) {
  return fmt::format("allreduce in=1 out=1 unit=4{}{} control", comm.field, comm.members->fields);
}

}  // namespace

int Communicator::size() const {
  const int all = static_cast<int>(members->all.size());
  return first_peer() > 0 ? members->boundary : all - members->boundary;
}

int Communicator::peers() const {
  return is_inter() ? static_cast<int>(members->all.size()) - size() : size();
}

Communicator Communicator::twin(std::uint64_t purpose) const {
  Communicator other = *this;
  name(other, digest_of(digest, purpose));
  return other;
}

const Communicator* communicator_of(Handle comm) {
  const auto known = known_communicators.find(comm.bits());
  return known == known_communicators.end() ? nullptr : &known->second;
}

void add_predefined_communicators() {
  known_communicators[real.MPI_COMM_WORLD.bits()] = {1, "", members_of(real.MPI_COMM_WORLD)};
  known_communicators[real.MPI_COMM_SELF.bits()] = {
      2, fmt::format(" comm={}", kernel::self_context), members_of(real.MPI_COMM_SELF)};
}

// Callbacks may use it until the end, and then another thread may get its handle at once.
int free_communicator(Handles comm, int (*free)(Handles)) {
  if (!recorder || !comm.data()) return free(comm);
  const Handle handle = comm[0];
  const auto digest = [&] {
    const Communicator* const known = communicator_of(handle);
    return known ? known->digest : 0;
  };
  auto lock = recorder->lock();
  const std::uint64_t freed = digest();
  lock.unlock();
  const int result = free(comm);
  lock.lock();
  if (result == real.MPI_SUCCESS && digest() == freed) known_communicators.erase(handle.bits());
  return result;
}

int create_communicator(Call& call, Handle parent, Handles made, Makers makers) {
  const Communicator* const old = communicator_of(parent);
  const bool is_opaque = !old && parent != real.MPI_COMM_NULL;
  const int result = is_opaque ? call.run_opaque() : call.run_after([] {});
  if (result != real.MPI_SUCCESS) return result;

  Communicator comm{.members = made[0] == real.MPI_COMM_NULL ? nullptr : members_of(made[0])};
  if (comm.members) {
    read_topology(made[0], comm);
    name(comm, old ? old->digest : 0);
    known_communicators[made[0].bits()] = comm;
  }
  if (is_opaque) return result;
  if (makers == Makers::members && !comm.members) {
    if (made[0] != real.MPI_COMM_NULL) call.add_duration();
    return result;
  }
  if (makers == Makers::parent_with_keys)
    start_and_wait(
        fmt::format("allgather in=8 out=8{}{} control", old->field, old->members->fields));
  start_and_wait(agreement_in(makers == Makers::members ? comm : *old));
  return result;
}

// The new one may not be asked anything before the request is complete.
int start_duplicate(Call& call, Handle parent, Handles made, Handles request) {
  const Communicator* const old = communicator_of(parent);
  if (!old) return call.run_opaque();
  const int result = perform(call, {.line = agreement_in(*old)}, pmpi::Form::nonblocking, request);
  if (result == real.MPI_SUCCESS) known_communicators[made[0].bits()] = old->twin();
  return result;
}

}  // namespace tutti::record
