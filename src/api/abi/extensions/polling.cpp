#include "api/abi/extensions/polling.hpp"

#include <functional>
#include <list>
#include <vector>

#include "api/abi/requests.hpp"

namespace tutti::abi {
namespace {

struct Poller {
  std::function<bool()> is_done;
  MPIX_Stream stream;
  bool running = false;  // it may call MPI, which polls again
};

void add_poller(std::function<bool()> is_done, MPIX_Stream stream) {
  any_rank_polls = true;
  process().local<std::list<Poller>>().push_back({std::move(is_done), stream});
}

std::vector<PolledRequestClass>& request_classes() {
  return process().local<std::vector<PolledRequestClass>>();
}

}  // namespace

// The function is handed its state in the guise of a handle.
void start_polling(MPIX_Async_poll_function* function, void* state, MPIX_Stream stream) {
  required(function, "poll_fn");
  add_poller([=] { return function(static_cast<MPIX_Async_thing>(state)) == MPIX_ASYNC_DONE; },
             stream);
}

void* state_of_async(MPIX_Async_thing thing) {
  return thing;
}

mpi::Ref<mpi::Request> start_polled_request(PolledRequestClass kind, void* state) {
  kind.callbacks.state = state;
  const auto request = mpi::make_ref<GeneralizedRequest>(kind.callbacks);
  const auto is_done = [request, state, poll = kind.poll] {
    MPI_Status unused{};
    const int code = request->finished() ? MPI_SUCCESS : poll(state, &unused);
    if (code != MPI_SUCCESS)
      throw CodedError(code, fmt::format("a generalised request's poll_fn returned {}", code));
    return request->finished();
  };
  if (kind.poll) add_poller(is_done, MPIX_STREAM_NULL);
  return request;
}

MPIX_Grequest_class add_request_class(const PolledRequestClass& kind) {
  request_classes().push_back(kind);
  return static_cast<int>(request_classes().size());
}

PolledRequestClass to_request_class(MPIX_Grequest_class handle) {
  if (handle < 1 || handle > std::ssize(request_classes()))
    mpi::fail(mpi::ErrorClass::arg, "greq_class must come from MPIX_Grequest_class_create");
  return request_classes()[handle - 1];
}

bool poll_stream(MPIX_Stream stream) {
  auto* const pollers = process().find_local<std::list<Poller>>();
  if (!pollers) return false;
  bool unfinished = false;
  for (auto poller = pollers->begin(); poller != pollers->end();) {
    if (poller->stream != stream || poller->running) {
      ++poller;
      continue;
    }
    poller->running = true;  // and stays so if it fails
    const bool done = poller->is_done();
    poller->running = false;
    unfinished = unfinished || !done;
    poller = done ? pollers->erase(poller) : std::next(poller);
  }
  return unfinished;
}

// Each test takes simulated time and lets the other ranks run.
void poll_while_pending(mpi::Requests requests, Until until) {
  while (poll_stream(MPIX_STREAM_NULL) && until != Until::once && mpi::any_active(requests)) {
    if (until == Until::all ? mpi::test_all(port(), requests)
                            : mpi::test_any(port(), requests).has_value())
      return;
  }
}

void poll_for_handle(MPI_Request request, Until until) {
  mpi::Request* const found = find_request(request);
  poll_while_pending({&found, 1}, until);
}

// A test of a request that nothing completes.
void idle_for_one_poll() {
  const mpi::Ref<GeneralizedRequest> request =
      mpi::make_ref<GeneralizedRequest>(GeneralizedRequest::Callbacks{});
  mpi::test(port(), request.get());
  request->finish();
  request->free();
}

void poll_to_the_end() {
  while (any_rank_polls && poll_stream(MPIX_STREAM_NULL))
    idle_for_one_poll();
}

}  // namespace tutti::abi
