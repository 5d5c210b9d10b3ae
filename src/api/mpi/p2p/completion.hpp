#pragma once

// The wait and test families. They bring requests from pending to complete; the caller then takes
// each one's status and retires it. Lists may hold null and inactive requests, which are ignored.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "api/mpi/request.hpp"
#include "kernel/port.hpp"

namespace tutti::mpi {

using Requests = std::span<Request* const>;

inline bool is_active(const Request* request) {
  return request && request->active();
}

bool any_active(Requests requests);

void wait(kernel::Port& port, Request* request);
void wait_all(kernel::Port& port, Requests requests);

// Each polls every pending request once.
bool test(kernel::Port& port, Request* request);
bool test_all(kernel::Port& port, Requests requests);

// These give the index of a complete request, and nothing at once if none is active.
std::optional<std::size_t> wait_any(kernel::Port& port, Requests requests);
std::optional<std::size_t> test_any(kernel::Port& port, Requests requests);

// Waits for one, and polls the others.
void wait_some(kernel::Port& port, Requests requests);

}  // namespace tutti::mpi
