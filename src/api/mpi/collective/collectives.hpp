#pragma once

// Each function checks a collective's arguments and makes it ready. Nothing is sent until the
// result is handed to perform, start or persist.

#include "api/mpi/collective/arguments.hpp"
#include "api/mpi/collective/operation.hpp"
#include "api/mpi/op/op.hpp"

namespace tutti::mpi {

using OperationRef = Ref<Operation>;

// The blocking, the non-blocking and the persistent call.
void perform(const OperationRef& operation);
Ref<Request> start(OperationRef operation);
Ref<Request> persist(OperationRef operation);

OperationRef barrier(Communicator& comm);
OperationRef bcast(const Elements& data, int root, Communicator& comm);

OperationRef gather(const Elements& send, const Elements& receive, int root, Communicator& comm);
OperationRef gatherv(const Elements& send, const Spread& receive, int root, Communicator& comm);
OperationRef scatter(const Elements& send, const Elements& receive, int root, Communicator& comm);
OperationRef scatterv(const Spread& send, const Elements& receive, int root, Communicator& comm);
OperationRef allgather(const Elements& send, const Elements& receive, Communicator& comm);
OperationRef allgatherv(const Elements& send, const Spread& receive, Communicator& comm);
OperationRef alltoall(const Elements& send, const Elements& receive, Communicator& comm);
OperationRef alltoallv(const Spread& send, const Spread& receive, Communicator& comm);
OperationRef alltoallw(const Spread& send, const Spread& receive, Communicator& comm);

OperationRef reduce(const void* send, const Elements& receive, const Op& op, int root,
                    Communicator& comm);
OperationRef allreduce(const void* send, const Elements& receive, const Op& op, Communicator& comm);
OperationRef scan(const void* send, const Elements& receive, const Op& op, Communicator& comm);
OperationRef exscan(const void* send, const Elements& receive, const Op& op, Communicator& comm);
OperationRef reduce_scatter_block(const void* send, const Elements& receive, const Op& op,
                                  Communicator& comm);
OperationRef reduce_scatter(const void* send, void* receive, Integers counts, const Datatype* type,
                            const Op& op, Communicator& comm);

OperationRef neighbor_allgather(const Elements& send, const Elements& receive, Communicator& comm);
OperationRef neighbor_allgatherv(const Elements& send, const Spread& receive, Communicator& comm);
OperationRef neighbor_alltoall(const Elements& send, const Elements& receive, Communicator& comm);
OperationRef neighbor_alltoallv(const Spread& send, const Spread& receive, Communicator& comm);
OperationRef neighbor_alltoallw(const Spread& send, const Spread& receive, Communicator& comm);

}  // namespace tutti::mpi
