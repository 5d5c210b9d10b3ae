#include "api/mpi/comm/creation.hpp"

#include <algorithm>
#include <bit>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/comm/control.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/comm/splitting.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

// It has its parent's context until the members have agreed on its own.
Ref<Communicator> make_child(Communicator& parent, const Group& group, int rank) {
  auto child = make_ref<Communicator>(parent.process(), Ref(group), rank, parent.context());
  inherit(*child, parent);
  return child;
}

Ref<Communicator> make_twin(Communicator& comm) {
  if (comm.is_inter()) {
    return make_ref<Intercommunicator>(comm, make_twin(whole_of(comm)), as_inter(comm).boundary());
  }
  Ref<Communicator> twin = make_child(comm, *comm.group(), comm.rank());
  if (comm.topology()) twin->details().topology = Ref(*comm.topology());
  return twin;
}

void give_context(Communicator& comm, kernel::ContextId context) {
  comm.set_context(context);
  whole_of(comm).set_context(context);
}

kernel::ContextId new_context_if_first(const Communicator& comm) {
  return comm.rank() == 0 ? comm.process().port().new_context() : 0;
}

// Children that are made together have no member in common, so they can share the parent's tag.
Ref<Communicator> agree_on_context(Ref<Communicator> child, std::int32_t parent_tag) {
  Communicator& whole = whole_of(*child);
  kernel::ContextId context = new_context_if_first(whole);
  whole.set_next_collective_tag(parent_tag);
  bcast_bytes(whole, &context, sizeof context, 0);
  whole.set_next_collective_tag(0);
  give_context(*child, context);
  return child;
}

std::optional<int> own_rank_in_subgroup(const Communicator& comm, const Group& group) {
  if (!comm.group()->contains(group)) {
    fail(ErrorClass::group, "the group has members that are not in the communicator");
  }
  return group.rank_of(comm.process().rank());
}

class ContextRequest final : public Request {
 public:
  ContextRequest(Communicator& parent, Communicator& child)
      : Request(parent, false), child_(child) {
    Communicator& whole = whole_of(parent);
    const auto channel = ControlChannel::of_all(whole);
    if (whole.rank() > 0) {
      await(channel.post_receive(std::as_writable_bytes(std::span(&context_, 1)), 0));
      return;
    }
    context_ = new_context_if_first(whole);
    for (int rank = 1; rank < whole.size(); ++rank) {
      channel.send(std::span(&context_, 1), rank);
    }
    give_context(child, context_);
    complete_now();
  }

 private:
  void on_complete(const kernel::Outcome& /*outcome*/) override { give_context(*child_, context_); }

  Ref<Communicator> child_;
  kernel::ContextId context_ = 0;
};

}  // namespace

Ref<Communicator> duplicate(Communicator& comm) {
  return agree_on_context(make_twin(comm), whole_of(comm).next_collective_tag());
}

PendingDuplicate start_duplicate(Communicator& comm) {
  const Ref<Communicator> twin = make_twin(comm);
  return {twin, make_ref<ContextRequest>(comm, *twin)};
}

Ref<Communicator> with_hints(Ref<Communicator> comm, const Info& hints) {
  comm->details().hints = hints;
  return comm;
}

Ref<Communicator> create_part(Communicator& comm, const Group& group, int rank, std::int32_t tag) {
  return agree_on_context(make_child(comm, group, rank), tag);
}

Ref<Communicator> create(Communicator& comm, const Group& group) {
  const std::optional<int> rank = own_rank_in_subgroup(comm, group);
  // A rank does not know the other side's group.
  if (comm.is_inter()) return split(comm, rank ? std::optional(0) : std::nullopt, rank.value_or(0));
  const std::int32_t tag = comm.next_collective_tag();
  if (!rank) return {};
  return create_part(comm, group, *rank, tag);
}

// The other ranks take no tag, so the context goes down a binomial tree under a reserved one. Any
// two ranks make their common calls in the same order, which keeps those calls apart.
Ref<Communicator> create_among(Communicator& comm, const Group& group, std::uint32_t tag) {
  require_intra(comm);
  const std::optional<int> own = own_rank_in_subgroup(comm, group);
  if (!own) return {};
  const auto in_parent = [&](int rank) { return *comm.group()->rank_of(group.world_rank(rank)); };
  const auto channel = ControlChannel::of_some(comm, tag);

  Ref<Communicator> child = make_child(comm, group, *own);
  kernel::ContextId context = new_context_if_first(*child);
  const int highest_bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(*own)));
  if (*own > 0) channel.receive(std::span(&context, 1), in_parent(*own - highest_bit));
  for (int step = std::max(1, 2 * highest_bit); *own + step < group.size(); step *= 2) {
    channel.send(std::span(&context, 1), in_parent(*own + step));
  }
  child->set_context(context);
  return child;
}

Likeness compare(const Communicator& left, const Communicator& right) {
  if (&left == &right) return Likeness::identical;
  const Likeness of_groups = compare(*left.group(), *right.group());
  const Likeness of_peers = compare(left.peers(), right.peers());
  return std::max({Likeness::congruent, of_groups, of_peers});
}

}  // namespace tutti::mpi
