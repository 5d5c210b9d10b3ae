#pragma once

// The steps of collective calls on files. Each is one reduction, which no rank leaves before all
// have entered it, and which the summary does not count.

#include <cstdint>
#include <functional>

#include "api/mpi/communicator.hpp"

namespace tutti::mpi {

// Every rank does the step. If it fails on any, they all fail. Gives the greatest result.
std::int64_t together(Communicator& comm, const std::function<std::int64_t()>& step);

// One rank does the step, and all get its result or its failure. A result is not negative.
std::int64_t on_one_rank(Communicator& comm, int rank, const std::function<std::int64_t()>& step);

void require_same(Communicator& comm, std::int64_t value, const char* name);
void meet(Communicator& comm);

// The sum over the ranks up to this one. It does not wait for later ranks.
std::int64_t sum_so_far(Communicator& comm, std::int64_t value);

}  // namespace tutti::mpi
