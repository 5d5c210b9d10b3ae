#pragma once

// The handles of requests and of matched messages. To report a complete request is to give its
// status and to retire it; its handle is then freed, unless it is persistent.

#include <mpi.h>

#include <cstddef>
#include <optional>
#include <span>

#include "api/abi/status.hpp"
#include "api/mpi/p2p/completion.hpp"
#include "api/mpi/recycled.hpp"

namespace tutti::abi {

mpi::Request& to_request(MPI_Request handle);

// Null for MPI_REQUEST_NULL.
mpi::Request* find_request(MPI_Request handle);

void free_request_handle(MPI_Request& handle);
void finish_generalized(MPI_Request handle);

void report(MPI_Request& handle, StatusOut status);
void wait_for(MPI_Request& handle, StatusOut status);

// Gives the status and leaves the request as it is.
void show(mpi::Request* request, StatusOut status);

// A program's array of requests. If it is constant, reports only show them.
class RequestList {
 public:
  explicit RequestList(std::span<const MPI_Request> handles);
  explicit RequestList(std::span<MPI_Request> handles)
      : RequestList(std::span<const MPI_Request>(handles)) {
    handles_ = handles.data();
  }

  mpi::Requests all() const { return *requests_; }

  void report_all(MPI_Status* statuses);
  void report_any(std::optional<std::size_t> complete, Out<int> index, StatusOut status);
  void report_some(Out<int> count, std::span<int> indices, MPI_Status* statuses);

 private:
  MPI_Request* handle(std::size_t index) const { return handles_ ? handles_ + index : nullptr; }

  MPI_Request* handles_ = nullptr;
  mpi::Scratch<mpi::Request*> requests_;
};

// Gives whether there was a message.
bool match_message(mpi::Communicator& comm, const std::optional<mpi::Status>& probed,
                   MPI_Message& message);
mpi::Ref<mpi::Request> receive_message(MPI_Message& message, void* buffer, std::int64_t count,
                                       const mpi::Datatype& type);

}  // namespace tutti::abi
