#include "api/abi/queries.hpp"

#include <algorithm>
#include <cstring>

#include "api/abi/status.hpp"
#include "api/mpi/comm/group_algebra.hpp"

namespace tutti::abi {

std::string_view library_version() {
  return "Tutti " TUTTI_VERSION;
}

void translate_ranks(const mpi::Group& from, std::span<const int> ranks, const mpi::Group& to,
                     std::span<int> translated) {
  std::ranges::transform(ranks, translated.begin(), [&](int rank) {
    if (rank == MPI_PROC_NULL) return rank;
    mpi::check_member(from, rank);
    return to.rank_of(from.world_rank(rank)).value_or(MPI_UNDEFINED);
  });
}

std::optional<mpi::SplitType> to_split_type(int split_type) {
  const auto type = meaning_of<mpi::SplitType>(split_type);
  if (!type && split_type != MPI_UNDEFINED) {
    mpi::fail(mpi::ErrorClass::arg,
              "split_type is {}: it must be MPI_COMM_TYPE_SHARED, another MPI_COMM_TYPE_, or "
              "MPI_UNDEFINED",
              split_type);
  }
  return type;
}

mpi::BufferSpace to_buffer_space(void* buffer, std::int64_t size) {
  const bool automatic = buffer == MPI_BUFFER_AUTOMATIC;
  return {buffer, automatic ? 0 : size, automatic};
}

void copy_all(std::span<const int> from, std::span<int> to, const char* limit) {
  if (to.size() < from.size()) {
    mpi::fail(mpi::ErrorClass::arg, "{} is {}: it must be at least {}", limit, to.size(),
              from.size());
  }
  copy_some(from, to);
}

void copy_some(std::span<const int> from, std::span<int> to) {
  std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
}

void copy_edges(const mpi::DistributedGraph::Edges& edges, std::span<int> ranks, int* weights) {
  copy_some(edges.ranks, ranks);
  if (to_weights(weights).value_or(nullptr)) copy_some(edges.weights, {weights, ranks.size()});
}

void copy_status(const void* from, void* to) {
  std::memcpy(&required_status(static_cast<MPI_Status*>(to)),
              &required_status(static_cast<const MPI_Status*>(from)), sizeof(MPI_Status));
}

}  // namespace tutti::abi
