#pragma once

// Making an intercommunicator of two groups. Each names a leader, and only the leaders need know
// of each other.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "api/mpi/communicator.hpp"

namespace tutti::mpi {

// The other group's leader, as a peer in some communicator.
struct RemoteLeader {
  Communicator& comm;
  int rank;
};

// Only the leader calls `remote`.
Ref<Communicator> link(Communicator& local, int leader, const std::function<RemoteLeader()>& remote,
                       std::uint32_t tag);

Ref<Communicator> merge(const Communicator& comm, bool high);

// A port joins ranks of this run. The leader that accepts is the rank that opened it.
std::string open_port(Process& process);
void close_port(Process& process, std::string_view port);
Ref<Communicator> accept_at_port(Communicator& local, int leader, std::string_view port);
Ref<Communicator> connect_to_port(Communicator& local, int leader, std::string_view port);

// The same between a group and a world that its leader starts, and tells the number of a port.
Ref<Communicator> accept_children(Communicator& local, int leader,
                                  const std::function<void(std::uint32_t port)>& start);
Ref<Communicator> connect_to_parent(Process& process);

// With the rank at the other end of a socket.
Ref<Communicator> link_by_socket(Process& process, int socket);

// Waits until all its ranks have called it.
void disconnect(Communicator& comm);

}  // namespace tutti::mpi
