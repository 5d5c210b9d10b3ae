#include "api/mpi/file/consistency.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "api/mpi/collective/collectives.hpp"
#include "api/mpi/collective/internal.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

// Rank 0 gets them, in the order of the ranks.
std::vector<Claim> gather_claims(Communicator& comm, const std::vector<Claim>& own) {
  const std::int64_t own_bytes = std::ssize(std::as_bytes(std::span(own)));
  std::vector<std::int64_t> bytes(comm.rank() == 0 ? comm.size() : 0);
  gather_bytes(comm, &own_bytes, bytes.data(), sizeof own_bytes, 0);
  std::vector<std::int64_t> places(bytes.size());
  std::exclusive_scan(bytes.begin(), bytes.end(), places.begin(), std::int64_t{0});

  std::vector<Claim> all(std::reduce(bytes.begin(), bytes.end()) / sizeof(Claim));
  const Datatype* const byte = &Datatype::of(Predefined::byte);
  const OperationRef operation = gatherv({own.data(), own_bytes, byte},
                                         {all.data(), bytes.data(), places.data(), byte}, 0, comm);
  operation->make_control();
  operation->perform();
  return all;
}

}  // namespace

void FileAccesses::add(Interval bytes, bool writes, const Culprit& call) {
  Claim* const last = claims_.empty() ? nullptr : &claims_.back();
  if (last && last->bytes.end == bytes.begin && last->use.writes == writes &&
      last->call.site.return_address == call.site.return_address) {
    last->bytes.end = bytes.end;
  } else {
    claims_.push_back({bytes, {.writes = writes}, call});
  }
}

void FileAccesses::compare_with_others(Communicator& comm, std::string_view file_name) {
  const std::vector<Claim> all = gather_claims(comm, std::exchange(claims_, {}));
  Claims of_lower_ranks;
  auto unlisted = all.begin();
  for (const Claim& claim : all) {
    for (; unlisted->call.rank != claim.call.rank; ++unlisted)
      of_lower_ranks.add(0, Footprint(std::vector{unlisted->bytes}), unlisted->use, unlisted->call);
    const std::optional<Claim> other =
        of_lower_ranks.conflict(Footprint(std::vector{claim.bytes}), claim.use);
    if (!other) continue;
    comm.process().job().warn_of(
        fmt::format("two ranks race for bytes {} to {} of '{}': put MPI_File_sync, a barrier and "
                    "MPI_File_sync between their accesses, or call MPI_File_set_atomicity",
                    other->bytes.begin, other->bytes.end - 1, file_name),
        std::array{other->call, claim.call});
  }
}

}  // namespace tutti::mpi
