#pragma once

// Partitioned communication. Each of the sender's partitions travels as one message, as soon as it
// is ready.

#include <cstdint>
#include <span>

#include "api/mpi/p2p/post.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

// The count is that of one partition.
Ref<Request> partitioned_send(Communicator& comm, const Outgoing& out, int partitions);
Ref<Request> partitioned_receive(Communicator& comm, const Incoming& in, int partitions);

// Each fails unless the request is of the right kind.
void mark_ready(Request& send, int first, int last);
void mark_ready(Request& send, std::span<const int> partitions);
bool has_arrived(Request& receive, int partition);

}  // namespace tutti::mpi
