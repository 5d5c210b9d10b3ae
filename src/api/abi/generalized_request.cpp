#include "api/abi/generalized_request.hpp"

#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

void check_callback(int code, const char* callback) {
  if (code == MPI_SUCCESS) return;
  throw CodedError(code, fmt::format("a generalised request's {} returned {}", callback, code));
}

}  // namespace

GeneralizedRequest::GeneralizedRequest(const Callbacks& callbacks)
    : Request(mpi::error_communicator(process()), false), callbacks_(callbacks) {
  set_generalized();
  await(port().open());
}

void GeneralizedRequest::finish() {
  if (finished_) mpi::fail(mpi::ErrorClass::request, "the request is complete already");
  finished_ = true;
  port().close(id());
}

void GeneralizedRequest::cancel() {
  if (!callbacks_.cancel) return;
  check_callback(callbacks_.cancel(callbacks_.state, finished_ ? 1 : 0), "cancel_fn");
}

void GeneralizedRequest::query(StatusOut status) const {
  check_callback(call_query(status), "query_fn");
}

void GeneralizedRequest::query_and_free(StatusOut status) const {
  const int queried = call_query(status);
  check_callback(call_free(), "free_fn");
  check_callback(queried, "query_fn");
}

void GeneralizedRequest::free() {
  if (pending()) collect();
  check_callback(call_free(), "free_fn");
}

int GeneralizedRequest::call_query(StatusOut status) const {
  MPI_Status given{};
  StatusOut(&given).write({});
  const int code = callbacks_.query ? callbacks_.query(callbacks_.state, &given) : MPI_SUCCESS;
  status.copy(given);
  return code;
}

int GeneralizedRequest::call_free() const {
  return callbacks_.free ? callbacks_.free(callbacks_.state) : MPI_SUCCESS;
}

}  // namespace tutti::abi
