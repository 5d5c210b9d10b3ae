#include "api/abi/requests.hpp"

#include "api/abi/error_handlers.hpp"
#include "api/abi/generalized_request.hpp"
#include "api/abi/handle_table.hpp"
#include "api/mpi/p2p/freed_requests.hpp"
#include "api/mpi/p2p/probe.hpp"

namespace tutti::abi {
namespace {

struct RequestEntry {
  mpi::Ref<mpi::Request> request;
  std::uint64_t last_list = 0;  // to notice a handle that is twice in one array
};

constinit HandleTable<RequestEntry> request_table({MPI_REQUEST_NULL, "MPI_REQUEST_NULL",
                                                   "a request", mpi::ErrorClass::request});
constinit HandleTable<mpi::Ref<mpi::MatchedMessage>> message_table({MPI_MESSAGE_NULL,
                                                                    "MPI_MESSAGE_NULL", "a message",
                                                                    mpi::ErrorClass::request});

std::uint64_t lists_made = 0;

void report_nothing(StatusOut status) {
  status.write({});
  status.write_error(MPI_SUCCESS);
}

void retire(mpi::Request& request, MPI_Request& handle) {
  request.retire();
  if (!request.persistent()) request_table.remove(std::exchange(handle, MPI_REQUEST_NULL));
}

// An error belongs to the request's communicator.
void write_status(mpi::Request& request, StatusOut out) {
  blaming(request.communicator(), [&] { out = request.status(); });
}

GeneralizedRequest& as_generalized(mpi::Request& request) {
  if (!request.generalized()) {
    mpi::fail(mpi::ErrorClass::request, "the request was not made by MPI_Grequest_start");
  }
  return static_cast<GeneralizedRequest&>(request);
}

[[gnu::cold]] void report_generalized(mpi::Request& request, MPI_Request& handle, StatusOut out) {
  const mpi::Ref kept(as_generalized(request));
  retire(request, handle);
  kept->query_and_free(out);
}

// The handle lasts until the program has both completed and freed it.
void free_if_done(GeneralizedRequest& request, MPI_Request handle) {
  if (!request.finished() || !request.abandoned()) return;
  const RequestEntry kept = request_table.remove(handle);
  request.free();
}

void report_one(mpi::Request* request, MPI_Request& handle, StatusOut out) {
  if (!mpi::is_active(request)) return report_nothing(out);
  if (request->generalized()) return report_generalized(*request, handle, out);
  try {
    write_status(*request, out);
  } catch (const CodedError&) {
    retire(*request, handle);
    throw;
  }
  retire(*request, handle);
}

void report_or_show(mpi::Request* request, MPI_Request* handle, StatusOut out) {
  return handle ? report_one(request, *handle, out) : show(request, out);
}

// Reports several requests. If any fails, each status gets an error code, and so does the call.
class Reporter {
 public:
  explicit Reporter(MPI_Status* statuses) : statuses_(statuses) {}

  std::size_t count() const { return count_; }

  void add(mpi::Request* request, MPI_Request* handle) {
    const StatusOut status = place(count_++);
    if (failure_) status.write_error(MPI_SUCCESS);
    try {
      report_or_show(request, handle, status);
    } catch (const CodedError& error) {
      note(error);
    }
  }

  void finish() const {
    if (failure_) throw CodedError(*failure_);
  }

 private:
  StatusOut place(std::size_t index) const {
    return StatusOut(is_ignored(statuses_) ? statuses_ : statuses_ + index);
  }

  void note(const CodedError& error) {
    place(count_ - 1).write_error(error.code);
    if (failure_) return;
    failure_.emplace(MPI_ERR_IN_STATUS, error.what(), error.comm);
    for (std::size_t earlier = 0; earlier + 1 < count_; ++earlier) {
      place(earlier).write_error(MPI_SUCCESS);
    }
  }

  MPI_Status* statuses_;
  std::size_t count_ = 0;
  std::optional<CodedError> failure_;
};

}  // namespace

MPI_Request new_handle(mpi::Ref<mpi::Request> request) {
  return request_table.add({std::move(request)});
}

mpi::Request& to_request(MPI_Request handle) {
  return *request_table.at(handle, "request").request;
}

mpi::Request* find_request(MPI_Request handle) {
  return handle == MPI_REQUEST_NULL ? nullptr : &to_request(handle);
}

void free_request_handle(MPI_Request& handle) {
  mpi::Request& request = to_request(handle);
  if (!request.generalized()) {
    return mpi::free_request(*request_table.free(handle, "request").request);
  }
  as_generalized(request).abandon();
  free_if_done(as_generalized(request), std::exchange(handle, MPI_REQUEST_NULL));
}

void finish_generalized(MPI_Request handle) {
  GeneralizedRequest& request = as_generalized(to_request(handle));
  request.finish();
  free_if_done(request, handle);
}

void report(MPI_Request& handle, StatusOut status) {
  report_one(find_request(handle), handle, status);
}

void wait_for(MPI_Request& handle, StatusOut status) {
  mpi::Request* request = find_request(handle);
  mpi::wait(port(), request);
  report_one(request, handle, status);
}

void show(mpi::Request* request, StatusOut status) {
  if (!mpi::is_active(request)) return report_nothing(status);
  if (request->generalized()) return as_generalized(*request).query(status);
  write_status(*request, status);
}

RequestList::RequestList(std::span<const MPI_Request> handles) {
  const std::uint64_t list = ++lists_made;
  requests_->resize(handles.size());
  for (std::size_t i = 0; i < handles.size(); ++i) {
    if (handles[i] == MPI_REQUEST_NULL) continue;
    RequestEntry& entry = request_table.at(handles[i], "an element of requests");
    if (std::exchange(entry.last_list, list) == list) {
      mpi::fail(mpi::ErrorClass::request, "requests[{}] is also earlier in the array", i);
    }
    (*requests_)[i] = entry.request.get();
  }
}

void RequestList::report_all(MPI_Status* statuses) {
  Reporter reporter(statuses);
  for (std::size_t i = 0; i < all().size(); ++i) {
    reporter.add(all()[i], handle(i));
  }
  reporter.finish();
}

void RequestList::report_any(std::optional<std::size_t> complete, Out<int> index,
                             StatusOut status) {
  index = complete;
  if (!complete) return report_nothing(status);
  report_or_show(all()[*complete], handle(*complete), status);
}

void RequestList::report_some(Out<int> count, std::span<int> indices, MPI_Status* statuses) {
  if (!mpi::any_active(all())) {
    count = MPI_UNDEFINED;
    return;
  }
  Reporter reporter(statuses);
  for (std::size_t i = 0; i < all().size(); ++i) {
    if (!mpi::is_active(all()[i]) || all()[i]->pending()) continue;
    indices[reporter.count()] = static_cast<int>(i);
    reporter.add(all()[i], handle(i));
  }
  count = reporter.count();
  reporter.finish();
}

bool match_message(mpi::Communicator& comm, const std::optional<mpi::Status>& probed,
                   MPI_Message& message) {
  if (!probed) return false;
  message = probed->source == mpi::proc_null
                ? MPI_MESSAGE_NO_PROC
                : message_table.add(mpi::make_ref<mpi::MatchedMessage>(comm, *probed));
  return true;
}

mpi::Ref<mpi::Request> receive_message(MPI_Message& message, void* buffer, std::int64_t count,
                                       const mpi::Datatype& type) {
  if (message == MPI_MESSAGE_NO_PROC) {
    message = MPI_MESSAGE_NULL;
    return mpi::make_ref<mpi::MatchedMessage>(process().world(), mpi::from_nobody);
  }
  message_table.at(message, "message")->receive_into(buffer, count, type);
  return message_table.free(message, "message");
}

}  // namespace tutti::abi
