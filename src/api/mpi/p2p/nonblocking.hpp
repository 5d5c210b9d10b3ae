#pragma once

#include "api/mpi/p2p/post.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

Ref<Request> start_send(Communicator& comm, const Outgoing& out, SendMode mode);
Ref<Request> start_receive(Communicator& comm, const Incoming& in);

Ref<Request> persistent_send(Communicator& comm, const Outgoing& out, SendMode mode);
Ref<Request> persistent_receive(Communicator& comm, const Incoming& in);

Ref<Request> start_send_and_receive(Communicator& comm, const Outgoing& out, const Incoming& in);
Ref<Request> start_send_and_replace(Communicator& comm, const Incoming& in, int to, int send_tag);

}  // namespace tutti::mpi
