#include "api/mpi/comm/linking.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cstdio>
#include <set>
#include <vector>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/comm/control.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/group_algebra.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/comm/splitting.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

// One leader makes an offer, and the other answers with the pact.
struct Offer {
  kernel::GroupId group = 0;
  int leader = 0;
};

struct Pact {
  kernel::ContextId context = 0;
  kernel::GroupId whole = 0;
  int boundary = 0;
  ErrorClass refusal = ErrorClass::other;  // why, if there is no boundary
};

kernel::GroupId share(Process& process, const Group& group, int readers) {
  std::vector<kernel::Rank> members(group.size());
  for (int rank = 0; rank < group.size(); ++rank) {
    members[rank] = group.world_rank(rank);
  }
  return process.port().share_group(members, readers);
}

Pact make_offer(const Communicator& local, const ControlChannel& channel, int from, int to) {
  const Offer offer{share(local.process(), *local.group(), 1), from};
  channel.send(std::span(&offer, 1), to);
  Pact pact;
  channel.receive(std::span(&pact, 1), to);
  return pact;
}

Pact answer_offer(const Communicator& local, const ControlChannel& channel, int from) {
  Process& process = local.process();
  Offer offer;
  channel.receive(std::span(&offer, 1), from);
  const Ref<const Group> remote = take_shared_group(process, offer.group);
  const Ref<const Group> whole = unite(process.job().groups(), *local.group(), *remote);

  Pact pact{.refusal = ErrorClass::group};
  if (whole->size() == local.size() + remote->size()) {
    pact = {process.port().new_context(), share(process, *whole, whole->size()), local.size()};
  }
  channel.send(std::span(&pact, 1), offer.leader);
  return pact;
}

// If the leader fails, the others fail with it, rather than wait for ever.
Ref<Communicator> conclude_pact(Communicator& local, int leader,
                                const std::function<Pact()>& negotiate) {
  require_intra(local);
  if (leader < 0 || leader >= local.size()) {
    fail(ErrorClass::rank, "the leader is {}: it must be from 0 to {}", leader, local.size() - 1);
  }
  Pact pact;
  std::string reason = fmt::format("the call failed at the leader, rank {}", leader);
  try {
    if (local.rank() == leader) pact = negotiate();
  } catch (const Error& error) {
    pact.refusal = error.error_class();
    reason = error.what();
  }
  bcast_bytes(local, &pact, sizeof pact, leader);
  if (pact.refusal == ErrorClass::group) fail(pact.refusal, "the two groups have a rank in common");
  if (pact.boundary == 0) throw Error(pact.refusal, reason);

  Process& process = local.process();
  const Ref<const Group> group = take_shared_group(process, pact.whole);
  const int rank = *group->rank_of(process.rank());
  return make_ref<Intercommunicator>(
      local, make_ref<Communicator>(process, group, rank, pact.context), pact.boundary);
}

struct OpenPorts {
  std::set<std::string, std::less<>> names;
  std::uint32_t opened = 0;
};

struct PortAddress {
  kernel::Rank owner = -1;
  std::uint32_t number = 0;
};

std::string name_of_port(PortAddress address) {
  return fmt::format("tutti://rank/{}/port/{}", address.owner, address.number);
}

PortAddress address_of_port(const Process& process, std::string_view port) {
  PortAddress address;
  // NOLINTNEXTLINE(cert-err34-c): only a name that comes out the same again is taken.
  std::sscanf(std::string(port).c_str(), "tutti://rank/%9d/port/%9u", &address.owner,
              &address.number);
  if (address.owner < 0 || address.owner >= process.job().most_ranks() ||
      name_of_port(address) != port) {
    fail(ErrorClass::port, "'{}' is not a port that MPI_Open_port has given in this run", port);
  }
  return address;
}

void check_port_is_own(Process& process, std::string_view port) {
  if (!process.local<OpenPorts>().names.contains(port)) {
    fail(ErrorClass::port, "this rank has no open port '{}'", port);
  }
}

// A rank that blocked in the system would stop all the others, so this one polls.
kernel::Rank rank_across(Process& process, int socket) {
  kernel::Rank rank = process.rank();
  if (::send(socket, &rank, sizeof rank, MSG_NOSIGNAL) != sizeof rank) {
    fail(ErrorClass::arg, "fd is {}: it must be a connected socket", socket);
  }
  constexpr double seconds_between_polls = 1e-3;
  for (pollfd wanted{socket, POLLIN, 0}; ::poll(&wanted, 1, 0) == 0;) {
    process.port().sleep(sim::from_seconds(seconds_between_polls));
  }
  const bool answered = ::recv(socket, &rank, sizeof rank, MSG_WAITALL) == sizeof rank;
  if (!answered || rank < 0 || rank >= process.job().most_ranks()) {
    fail(ErrorClass::other, "no rank of this run has called MPI_Comm_join at the other end");
  }
  return rank;
}

}  // namespace

Ref<Communicator> link(Communicator& local, int leader, const std::function<RemoteLeader()>& remote,
                       std::uint32_t tag) {
  return conclude_pact(local, leader, [&] {
    const auto [comm, rank] = remote();
    if (rank < 0 || rank >= comm.peer_count()) {
      fail(ErrorClass::rank, "remote_leader is {}: it must be from 0 to {}", rank,
           comm.peer_count() - 1);
    }
    if (local.group()->rank_of(comm.world_rank(rank))) {
      fail(ErrorClass::rank, "remote_leader is {}, which is in the local group", rank);
    }
    const auto channel = ControlChannel::of_some(comm, tag);
    return local.process().rank() < comm.world_rank(rank)
               ? answer_offer(local, channel, rank)
               : make_offer(local, channel, comm.rank(), rank);
  });
}

Ref<Communicator> merge(const Communicator& comm, bool high) {
  Ref<Communicator> merged = split(as_inter(comm).whole(), 0, high ? 1 : 0);
  inherit(*merged, comm);
  return merged;
}

std::string open_port(Process& process) {
  auto& ports = process.local<OpenPorts>();
  return *ports.names.insert(name_of_port({process.rank(), ports.opened++})).first;
}

void close_port(Process& process, std::string_view port) {
  check_port_is_own(process, port);
  process.local<OpenPorts>().names.erase(std::string(port));
}

Ref<Communicator> accept_at_port(Communicator& local, int leader, std::string_view port) {
  return conclude_pact(local, leader, [&] {
    Process& process = local.process();
    check_port_is_own(process, port);
    const std::uint32_t number = address_of_port(process, port).number;
    return answer_offer(local, ControlChannel::of_port(process.universe(), number),
                        kernel::any_source);
  });
}

Ref<Communicator> connect_to_port(Communicator& local, int leader, std::string_view port) {
  return conclude_pact(local, leader, [&] {
    Process& process = local.process();
    const PortAddress address = address_of_port(process, port);
    return make_offer(local, ControlChannel::of_port(process.universe(), address.number),
                      process.rank(), address.owner);
  });
}

Ref<Communicator> accept_children(Communicator& local, int leader,
                                  const std::function<void(std::uint32_t port)>& start) {
  return conclude_pact(local, leader, [&] {
    Process& process = local.process();
    const std::uint32_t number = process.local<OpenPorts>().opened++;
    start(number);
    return answer_offer(local, ControlChannel::of_port(process.universe(), number),
                        kernel::any_source);
  });
}

Ref<Communicator> connect_to_parent(Process& process) {
  const World& world = process.job().world();
  return connect_to_port(process.world(), 0, name_of_port({world.parent, world.port}));
}

Ref<Communicator> link_by_socket(Process& process, int socket) {
  const auto remote = [&] {
    return RemoteLeader{process.universe(), rank_across(process, socket)};
  };
  return link(process.self(), 0, remote, 0);
}

void disconnect(Communicator& comm) {
  synchronize(whole_of(comm));
}

}  // namespace tutti::mpi
