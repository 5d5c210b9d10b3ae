#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "api/mpi/communicator.hpp"
#include "api/mpi/window/exposed_memory.hpp"

namespace tutti::mpi {

// The memory of MPI_Win_allocate_shared: the ranks' segments, one after the other. The list of them
// is in shared memory too, so that a host has one copy.
class SharedSegments {
 public:
  // All the ranks call it, and all fail if they are not on one host.
  SharedSegments(Communicator& comm, std::int64_t bytes, std::int64_t unit,
                 std::uint64_t alignment);

  // For proc_null, the first that is not empty.
  Segment of(int rank) const;

 private:
  struct Entry;
  struct Summary;

  Summary& summary() const;
  Entry& entry(int rank) const;
  void summarise(int ranks) const;

  std::shared_ptr<std::byte> list_;
  std::shared_ptr<std::byte> data_;
};

}  // namespace tutti::mpi
