#include "deploy/request.hpp"

#include "pmpi/intercept.hpp"

namespace tutti::deploy {

Request::Request(std::unique_ptr<Operation> operation, Handle user_op, Form form,
                 Carriers& carriers, Holds& holds)
    : operation_(std::move(operation)),
      carriers_(carriers),
      holds_(holds),
      held_(operation_->derived_types()),
      tag_(carriers.tags_of_self().take()) {
  if (user_op != Handle()) held_.push_back(user_op);
  for (const Handle handle : held_)
    holds_.hold(handle);
  const auto receive = form == Form::persistent ? real.MPI_Recv_init : real.MPI_Irecv;
  receive(nullptr, 0, real.MPI_BYTE, 0, tag_, carriers.self(), &handle_);
}

Request::~Request() {
  carriers_.tags_of_self().give_back(tag_);
  for (const Handle handle : held_)
    holds_.release(handle);
}

bool Request::advance() {
  if (!operation_->advance()) return false;
  if (operation_->error() != real.MPI_SUCCESS) {
    // The wait cannot be made to fail as the communicator's handler would have it.
    std::string text(real.MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    real.MPI_Error_string(operation_->error(), text.data(), &length);
    pmpi::end_job(std::string("a non-blocking ")
                      .append(name_of(operation_->plan().collective))
                      .append(" has failed: ")
                      .append(text, 0, length));
  }
  Handle answer;
  real.MPI_Isend(nullptr, 0, real.MPI_BYTE, 0, tag_, carriers_.self(), &answer);
  real.MPI_Request_free(&answer);
  return true;
}

}  // namespace tutti::deploy
