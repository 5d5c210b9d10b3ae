#include "api/mpi/p2p/completion.hpp"

#include <algorithm>

#include "api/mpi/recycled.hpp"

namespace tutti::mpi {
namespace {

bool is_pending(const Request* request) {
  return request && request->pending();
}

void list_pending(Requests requests, std::vector<kernel::RequestId>& ids) {
  for (const Request* request : requests) {
    if (is_pending(request)) ids.push_back(request->id());
  }
}

// Completes the first request that is known to be done, at no cost.
std::optional<std::size_t> take_known(kernel::Port& port, Requests requests) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!is_active(requests[i]) || (requests[i]->pending() && !requests[i]->detached())) continue;
    wait(port, requests[i]);
    return i;
  }
  return std::nullopt;
}

std::size_t finish_nth_pending(kernel::Port& port, Requests requests, std::size_t n) {
  std::size_t index = 0;
  while (!is_pending(requests[index]) || n-- > 0) {
    ++index;
  }
  wait(port, requests[index]);
  return index;
}

}  // namespace

bool any_active(Requests requests) {
  return std::ranges::any_of(requests, is_active);
}

void wait(kernel::Port& port, Request* request) {
  if (!is_pending(request)) return;
  const kernel::RequestId id = request->id();
  kernel::Outcome outcome;
  port.finish({&id, 1}, {&outcome, 1});
  request->complete(outcome);
}

void wait_all(kernel::Port& port, Requests requests) {
  const Scratch<kernel::RequestId> ids;
  list_pending(requests, *ids);
  if (ids->empty()) return;

  const Scratch<kernel::Outcome> outcomes;
  outcomes->resize(ids->size());
  port.finish(*ids, *outcomes);
  auto outcome = outcomes->begin();
  for (Request* request : requests) {
    if (is_pending(request)) request->complete(*outcome++);
  }
}

bool test(kernel::Port& port, Request* request) {
  if (is_pending(request) && !port.test(request->id())) return false;
  wait(port, request);
  return true;
}

bool test_all(kernel::Port& port, Requests requests) {
  bool all = true;
  for (Request* request : requests) {
    if (!test(port, request)) all = false;
  }
  return all;
}

std::optional<std::size_t> wait_any(kernel::Port& port, Requests requests) {
  if (const auto index = take_known(port, requests)) return index;
  const Scratch<kernel::RequestId> ids;
  list_pending(requests, *ids);
  if (ids->empty()) return std::nullopt;
  return finish_nth_pending(port, requests, port.wait_any(*ids));
}

std::optional<std::size_t> test_any(kernel::Port& port, Requests requests) {
  if (const auto index = take_known(port, requests)) return index;
  const Scratch<kernel::RequestId> ids;
  list_pending(requests, *ids);
  if (ids->empty()) return std::nullopt;
  const std::optional<std::size_t> found = port.test_any(*ids);
  if (!found) return std::nullopt;
  return finish_nth_pending(port, requests, *found);
}

void wait_some(kernel::Port& port, Requests requests) {
  wait_any(port, requests);
  test_all(port, requests);
}

}  // namespace tutti::mpi
