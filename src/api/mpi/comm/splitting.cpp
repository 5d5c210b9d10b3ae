#include "api/mpi/comm/splitting.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <vector>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/comm/control.hpp"
#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"
#include "api/mpi/session.hpp"
#include "base/text.hpp"

namespace tutti::mpi {
namespace {

constexpr std::string_view resource_key = "mpi_hw_resource_type";
constexpr std::string_view host_resource = "tutti://host";
constexpr std::string_view names_of_a_host[] = {host_resource, "mpi_shared_memory",
                                                "hwloc://Machine", "Machine", "machine"};

// In the order of Job::place_in_host. Libraries also take these names without hwloc's prefix.
constexpr std::string_view hwloc_prefix = "hwloc://";
constexpr std::array<std::string_view, 3> parts_of_a_host = {"hwloc://Package", "hwloc://NUMANode",
                                                             "hwloc://L3Cache"};

constexpr int no_colour = -1;

struct SplitWish {
  int colour;
  int key;
};

struct SplitPlace {
  kernel::GroupId group = 0;
  int rank = 0;
};

// Rank 0 tells every other rank that gave a colour where it belongs, and returns its own place.
// Ranks before the boundary stay before the others.
SplitPlace assign_places(Communicator& comm, int boundary, const std::vector<SplitWish>& wishes,
                         const ControlChannel& channel) {
  std::vector<int> order(comm.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int rank) { return wishes[rank].colour == no_colour; });
  std::ranges::sort(order, {}, [&](int rank) {
    return std::tuple(wishes[rank].colour, rank >= boundary, wishes[rank].key, rank);
  });

  SplitPlace own;
  std::vector<kernel::Rank> members;
  for (auto first = order.begin(); first != order.end(); first += std::ssize(members)) {
    members.clear();
    const int colour = wishes[*first].colour;
    for (auto each = first; each != order.end() && wishes[*each].colour == colour; ++each) {
      members.push_back(comm.world_rank(*each));
    }
    const int size = static_cast<int>(members.size());
    SplitPlace place{comm.process().port().share_group(members, size)};
    for (; place.rank < size; ++place.rank) {
      if (first[place.rank] == 0) {
        own = place;
      } else {
        channel.send(std::span(&place, 1), first[place.rank]);
      }
    }
  }
  return own;
}

Ref<Communicator> split_whole(Communicator& comm, int boundary, const SplitWish& wish) {
  std::vector<SplitWish> wishes(comm.rank() == 0 ? comm.size() : 0);
  gather_bytes(comm, &wish, wishes.data(), sizeof wish, 0);

  const auto channel = ControlChannel::of_all(comm);
  const std::int32_t tag = comm.next_collective_tag();
  SplitPlace place;
  if (comm.rank() == 0) place = assign_places(comm, boundary, wishes, channel);
  if (wish.colour == no_colour) return {};
  if (comm.rank() > 0) channel.receive(std::span(&place, 1), 0);
  return create_part(comm, *take_shared_group(comm.process(), place.group), place.rank, tag);
}

// By bisection: every rank asks.
int boundary_in(const Communicator& part, const Intercommunicator& parent) {
  int low = 0;
  for (int high = part.size(); low < high;) {
    const int middle = std::midpoint(low, high);
    if (parent.whole().group()->rank_of(part.world_rank(middle)) < parent.boundary()) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Ref<Communicator> split_both_sides(const Intercommunicator& comm, const SplitWish& wish) {
  const Ref<Communicator> part = split_whole(comm.whole(), comm.boundary(), wish);
  if (!part) return {};
  const int boundary = boundary_in(*part, comm);
  if (boundary == 0 || boundary == part->size()) return {};
  return make_ref<Intercommunicator>(comm, part, boundary);
}

std::string_view hint(const Info* hints, std::string_view key) {
  const std::string* value = hints ? hints->find(key) : nullptr;
  return value ? *value : std::string_view();
}

bool splits_by_host(Communicator& comm, SplitType type, const Info* hints) {
  if (type == SplitType::shared) return true;
  if (type != SplitType::hw_unguided) {
    return std::ranges::count(names_of_a_host, hint(hints, resource_key)) > 0;
  }
  const Group& all = *whole_of(comm).group();
  return on_host_of(comm.process().job(), all, comm.process().rank())->size() < all.size();
}

// The part of a host to split by, as an index of parts_of_a_host. Without guidance it is the
// largest that does not hold all the ranks, which are on one host.
std::optional<std::size_t> part_to_split_by(Communicator& comm, SplitType type, const Info* hints) {
  if (splits_by_host(comm, type, hints)) return std::nullopt;
  const Job& job = comm.process().job();
  const Group& all = *whole_of(comm).group();
  std::string_view name = hint(hints, resource_key);
  if (name.starts_with(hwloc_prefix)) name.remove_prefix(hwloc_prefix.size());
  if (same_but_for_case(name, "socket")) name = "Package";

  for (std::size_t part = 0; part < parts_of_a_host.size(); ++part) {
    if (type != SplitType::hw_unguided) {
      if (same_but_for_case(name, parts_of_a_host[part].substr(hwloc_prefix.size()))) return part;
      continue;
    }
    const int own = job.place_in_host(comm.process().rank())[part];
    for (int rank = 0; rank < all.size(); ++rank)
      if (job.place_in_host(all.world_rank(rank))[part] != own) return part;
  }
  return std::nullopt;
}

// No part can reach past a host, so in the usual case no rank need hear from all the others.
Ref<Communicator> split_within_hosts(Communicator& comm, std::optional<int> colour, int key) {
  if (comm.is_inter() || session_of(comm)) return split(comm, colour, key);
  Process& process = comm.process();
  return split(*create(comm, *on_host_of(process.job(), *comm.group(), process.rank())), colour,
               key);
}

std::optional<int> colour_of(Communicator& comm, SplitType type, const Info* hints) {
  Process& process = comm.process();
  if (splits_by_host(comm, type, hints)) return process.job().host_index(process.rank());
  if (type != SplitType::resource_guided || !session_of(comm)) return std::nullopt;
  const Ref<const Group> set = find_process_set(process, hint(hints, "mpi_pset_name"));
  return set ? std::optional(set->world_rank(0)) : std::nullopt;
}

}  // namespace

Ref<Communicator> split(Communicator& comm, std::optional<int> colour, int key) {
  if (colour && *colour < 0) {
    fail(ErrorClass::arg, "color is {}: it must be at least 0, or MPI_UNDEFINED", *colour);
  }
  const SplitWish wish{colour.value_or(no_colour), key};
  return comm.is_inter() ? split_both_sides(as_inter(comm), wish) : split_whole(comm, 0, wish);
}

Ref<Communicator> split_by_type(Communicator& comm, std::optional<SplitType> type, int key,
                                Info* hints) {
  if (!type) return split_within_hosts(comm, std::nullopt, key);
  const std::optional<std::size_t> part = part_to_split_by(comm, *type, hints);
  const Job& job = comm.process().job();
  const kernel::Rank me = comm.process().rank();
  const std::optional<int> colour = part ? job.host_index(me) : colour_of(comm, *type, hints);
  if (colour && type == SplitType::hw_unguided && hints)
    hints->set(resource_key, part ? parts_of_a_host[*part] : host_resource);
  const Ref<Communicator> on_host = split_within_hosts(comm, colour, key);
  return on_host && part ? split(*on_host, job.place_in_host(me)[*part], key) : on_host;
}

Info hardware_resources() {
  Info resources;
  resources.set(host_resource, "true");
  for (const std::string_view part : parts_of_a_host)
    resources.set(part, "true");
  return resources;
}

}  // namespace tutti::mpi
