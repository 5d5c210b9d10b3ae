#pragma once

// Functions of the program's that MPICH calls whenever it makes progress: those of
// MPIX_Async_start and of MPIX_Grequest_start. Here the wait and test families call them.

#include <mpi.h>

#include "api/abi/generalized_request.hpp"
#include "api/mpi/p2p/completion.hpp"

namespace tutti::abi {

// Whether any rank has ever had one. Other runs pay only for a look at this.
inline bool any_rank_polls = false;

void start_polling(MPIX_Async_poll_function* function, void* state, MPIX_Stream stream);
void* state_of_async(MPIX_Async_thing thing);

struct PolledRequestClass {
  GeneralizedRequest::Callbacks callbacks;
  MPIX_Grequest_poll_function* poll;
};

mpi::Ref<mpi::Request> start_polled_request(PolledRequestClass kind, void* state);
MPIX_Grequest_class add_request_class(const PolledRequestClass& kind);
PolledRequestClass to_request_class(MPIX_Grequest_class handle);

// Calls each function of the stream once. Gives whether any has still to finish.
bool poll_stream(MPIX_Stream stream);

// Takes the time of one poll, and lets the other ranks run.
void idle_for_one_poll();

enum class Until { once, any, all };

void poll_while_pending(mpi::Requests requests, Until until);

inline void poll_for(mpi::Requests requests, Until until) {
  if (any_rank_polls) [[unlikely]]
    poll_while_pending(requests, until);
}

void poll_for_handle(MPI_Request request, Until until);

inline void poll_for(MPI_Request request, Until until) {
  if (any_rank_polls) [[unlikely]]
    poll_for_handle(request, until);
}

// For MPI_Finalize.
void poll_to_the_end();

}  // namespace tutti::abi
