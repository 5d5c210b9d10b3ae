#pragma once

// A buffered send copies its data, and sends the copy in standard mode.

#include "api/mpi/p2p/post.hpp"

namespace tutti::mpi {

void buffered_send(Communicator& comm, const Outgoing& out);
Ref<Request> start_buffered_send(Communicator& comm, const Outgoing& out);
Ref<Request> persistent_buffered_send(Communicator& comm, const Outgoing& out);

}  // namespace tutti::mpi
