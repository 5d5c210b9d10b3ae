#pragma once

#include <cstdint>
#include <span>

#include "api/mpi/group.hpp"
#include "api/mpi/group_cache.hpp"
#include "api/mpi/job.hpp"

namespace tutti::mpi {

enum class Likeness : std::uint8_t { identical, congruent, similar, unequal };

// Identical, similar or unequal.
Likeness compare(const Group& left, const Group& right);

// Ranks of a group, as MPI_Group_range_incl takes them: first, last and stride.
using RankRange = int[3];

Ref<const Group> include(GroupCache& cache, const Group& group, std::span<const int> ranks);
Ref<const Group> include(GroupCache& cache, const Group& group, std::span<const RankRange> ranges);
Ref<const Group> exclude(GroupCache& cache, const Group& group, std::span<const int> ranks);
Ref<const Group> exclude(GroupCache& cache, const Group& group, std::span<const RankRange> ranges);

Ref<const Group> unite(GroupCache& cache, const Group& left, const Group& right);
Ref<const Group> intersect(GroupCache& cache, const Group& left, const Group& right);
Ref<const Group> subtract(GroupCache& cache, const Group& left, const Group& right);

// The members that share a host with one of them.
Ref<const Group> on_host_of(Job& job, const Group& group, kernel::Rank member);

// Fails unless the group has a member of that rank.
void check_member(const Group& group, std::int64_t rank);

}  // namespace tutti::mpi
