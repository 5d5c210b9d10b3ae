#include "api/mpi/window/shared_segments.hpp"

#include <algorithm>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

// A communicator has two contexts, and no other has them: so there are two keys.
std::shared_ptr<std::byte> share_among(Communicator& comm, kernel::ContextId key,
                                       std::uint64_t bytes) {
  auto memory = comm.process().job().share_memory(key, bytes, comm.size());
  if (!memory) fail(ErrorClass::no_mem, "cannot allocate {} bytes of shared memory", bytes);
  return memory;
}

}  // namespace

struct SharedSegments::Entry {
  std::int64_t offset;
  std::int64_t bytes;
  std::int64_t unit;
  std::uint64_t alignment;
  std::int32_t host;
};

struct SharedSegments::Summary {
  std::int64_t bytes;  // at least as many as any alignment, so that the block has it
  int first_in_use;
  int stranger;  // a rank that is not on the host of rank 0, or 0
};

SharedSegments::SharedSegments(Communicator& comm, std::int64_t bytes, std::int64_t unit,
                               std::uint64_t alignment)
    : list_(share_among(comm, comm.context(), sizeof(Summary) + comm.size() * sizeof(Entry))) {
  const Job& job = comm.process().job();
  entry(comm.rank()) = {0, bytes, unit, alignment, job.host_index(comm.process().rank())};
  synchronize(comm);
  if (comm.rank() == 0) summarise(comm.size());
  synchronize(comm);

  if (const int stranger = summary().stranger; stranger > 0) {
    fail(ErrorClass::rma_shared,
         "rank 0 is on {} and rank {} on {}, which share no memory: use a communicator from "
         "MPI_Comm_split_type, or place the ranks on one host with --hostfile",
         job.host_name(comm.world_rank(0)), stranger, job.host_name(comm.world_rank(stranger)));
  }
  data_ = share_among(comm, kernel::collective_context(comm.context()), summary().bytes);
}

SharedSegments::Summary& SharedSegments::summary() const {
  return *reinterpret_cast<Summary*>(list_.get());
}

SharedSegments::Entry& SharedSegments::entry(int rank) const {
  return reinterpret_cast<Entry*>(list_.get() + sizeof(Summary))[rank];
}

void SharedSegments::summarise(int ranks) const {
  Summary& all = summary();
  std::int64_t end = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    Entry& each = entry(rank);
    if (end == 0 && each.bytes > 0) all.first_in_use = rank;
    if (all.stranger == 0 && each.host != entry(0).host) all.stranger = rank;
    each.offset = end;
    end += std::min(each.bytes, INT64_MAX - end);
    all.bytes = std::max({all.bytes, end, static_cast<std::int64_t>(each.alignment)});
  }
}

Segment SharedSegments::of(int rank) const {
  const Entry& found = entry(rank == proc_null ? summary().first_in_use : rank);
  return {data_.get() + found.offset, found.bytes, found.unit};
}

}  // namespace tutti::mpi
